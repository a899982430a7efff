import { rootOf } from "@troupe/coordinator";
import { TroupeError } from "@troupe/core";
import { soundTeam, withRules } from "../team/read.js";
import { dispatch } from "../workspace/dispatch.js";
import type { Site } from "../workspace/site.js";

/** Starts a chat that has come to this machine, on the declarations as they are here and now. */
export async function adopt(site: Site, operation: string): Promise<void> {
  const { to } = rootOf(site.store.operations.load(operation));
  try {
    const catalogue = await withRules({ site, options: {} }, await soundTeam(site, to));
    dispatch(site, operation, { type: "adopt" }, catalogue);
  } catch (error) {
    if (!(error instanceof TroupeError)) throw error;
    dispatch(site, operation, { type: "adopt", refusal: { code: error.code, msg: error.message } });
  }
}
