import { Flags } from "../../shell/oclif.js";

export const config = Flags.string({
  summary: "Read this file in place of the workspace's gateway.yaml.",
  helpValue: "FILE",
});

export const verb = Flags.string({ summary: "Only the rules with this verb.", helpValue: "VERB" });
