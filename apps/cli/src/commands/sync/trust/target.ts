import type { TrustTarget } from "@troupe/engine";
import { UsageError } from "../../../shell/failure.js";
import { Args, Flags } from "../../../shell/oclif.js";

export const targetArgs = {
  key: Args.string({ description: "A machine's key, as `nxs sync key` prints it there." }),
};

export const targetFlags = {
  workspace: Flags.string({ summary: "A workspace on this machine.", helpValue: "OWNER/REPO" }),
};

export function targetOf(key: string | undefined, workspace: string | undefined): TrustTarget {
  if (key !== undefined && workspace === undefined) return { key };
  if (key === undefined && workspace !== undefined) return { workspace };
  throw new UsageError("Give either a machine's KEY or --workspace OWNER/REPO.");
}
