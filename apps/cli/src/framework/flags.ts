// oclif's main entry loads semver to check Node's version at every start. These entries do not.
import * as Args from "@oclif/core/args";
import * as Flags from "@oclif/core/flags";
import { parseDuration } from "@troupe/core";

export type { Interfaces } from "@oclif/core";
export { Args, Flags };

export const config = Flags.string({
  summary: "Read this file in place of the workspace's gateway.yaml.",
  helpValue: "FILE",
});

/** For each command that changes something. */
export const onceFlag = {
  "idempotency-key": Flags.string({
    summary: "A repeat with this key does nothing, and prints the first result.",
    helpValue: "KEY",
  }),
};

export const keyOf = (flags: { "idempotency-key"?: string }) => ({ key: flags["idempotency-key"] });

export const limitFlag = (summary = "Show at most this many.") =>
  Flags.integer({ summary, helpValue: "N", min: 1, max: 1e9 });

export const countFlag = (options: { summary: string; dependsOn: string[] }) =>
  Flags.integer({ ...options, helpValue: "N", min: 1, max: 1e9 });

/** Its value is in milliseconds. */
export const durationFlag = Flags.custom<number>({
  helpValue: "DURATION",
  async parse(text) {
    const ms = parseDuration(text);
    if (ms === undefined) throw new Error(`"${text}" is no duration. Write 90s, 10m or 1h30m.`);
    return ms;
  },
});
