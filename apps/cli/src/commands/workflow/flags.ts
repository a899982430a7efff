import { errorMessage } from "@troupe/core";
import { Args, Flags } from "../../shell/oclif.js";

export const instanceId = Args.string({ description: "The instance's id.", required: true });

export const jsonObject = Flags.custom<Record<string, unknown>>({
  helpValue: "JSON",
  async parse(text) {
    const remedy = `Write a JSON object, such as '{"key": "value"}'.`;
    let value: unknown;
    try {
      value = JSON.parse(text);
    } catch (error) {
      throw new Error(`${errorMessage(error)}. ${remedy}`);
    }
    if (typeof value !== "object" || value === null || Array.isArray(value))
      throw new Error(remedy);
    return { ...value };
  },
});
