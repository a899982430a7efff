import { rootOf } from "@troupe/coordinator";
import { TroupeError } from "@troupe/core";
import {
  dispatch,
  isUntrusted,
  type OpenWorkspace,
  type Storage,
  validTeam,
  withRules,
} from "@troupe/workspace";
import { machineRef, ownMachine } from "./binding.js";

/**
 * Starts a chat that has come to this machine, on this machine's current declarations. A chat that cannot run
 * here is rejected, so that its sender learns why.
 */
export async function adopt(
  { storage, declarations }: Pick<OpenWorkspace, "storage" | "declarations">,
  operation: string,
): Promise<void> {
  const { to } = rootOf(storage.store.operations.load(operation));
  try {
    // Trust is checked before the declarations load, so an untrusted machine learns nothing of them, and
    // again afterwards, since more commits may have arrived.
    checkTrusted(storage, operation);
    const catalogue = await withRules(declarations, await validTeam(declarations, to));
    checkTrusted(storage, operation);
    dispatch(storage, operation, { type: "adopt" }, catalogue);
  } catch (error) {
    if (!(error instanceof TroupeError)) throw error;
    dispatch(storage, operation, {
      type: "adopt",
      refusal: { code: error.code, msg: error.message },
    });
  }
}

function checkTrusted({ store }: Storage, operation: string): void {
  if (!isUntrusted(store, operation)) return;
  const { name } = machineRef(store, ownMachine(store));
  const msg = `${name} does not run this chat: part of it came from a machine that it did not trust at the time. Run \`nxs sync trust add KEY\` there, unless that is done by now, and send a new chat.`;
  throw new TroupeError("refused", "not_trusted", msg);
}
