import { borderOf, nextPassage, type Passage, threadOf } from "@troupe/coordinator";
import { pause, TroupeError } from "@troupe/core";
import type { HandedEnvironment } from "@troupe/workspace";
import {
  chooseEnvironment,
  type Declarations,
  dispatch,
  type EffectOf,
  type LiveCatalogue,
  type OpenWorkspace,
  type Storage,
  validTeam,
  withRules,
} from "@troupe/workspace";
import { workspaceKey } from "../identity/keys.js";
import { type Named, workspaceName } from "../identity/name.js";
import { type Envelope, notTrusted, openEnvelope, sealEnvelope } from "../wire/envelope.js";
import { attend, isMissing, visit } from "./neighbour.js";
import { type BorderTask, lapTimer, tryPatiently } from "./task.js";
import { checkTrusts, nameOf, pinnedKey, trusts } from "./trust.js";

const SEARCH_PAUSE_MS = 1000;
const LONGEST_SEARCH_MS = 24 * 3_600_000;

/**
 * Carries one passage across. It leaves the outbox only once the other side has stored it, and that
 * side takes it in only once, so a process may die anywhere in between.
 */
export async function cross(task: BorderTask<EffectOf<"cross">>): Promise<void> {
  const { here, operation, effect, signal } = task;
  const { storage } = here;
  const state = storage.store.operations.load(operation);
  const thread = threadOf(state, effect.thread);
  const passage = nextPassage(state, thread, storage.store.messages.get);
  if (passage?.number !== effect.number) return;

  let isStored = false;
  const refusal = await tryPatiently(task, () =>
    onceFound(task, async (there) => {
      const loan = trusts(storage, there.storage) ? task.loan() : undefined;
      await receive(there, envelopeFor(here, there.storage, passage), loan?.environment);
      isStored = true;
      await attend(there, loan && { ...loan, thread: thread.id });
    }),
  );
  if (signal.aborted) return;
  // Once stored there, the passage counts as delivered even if no host would start. The next host finds it.
  const outcome = refusal && !isStored ? { refusal } : {};
  const { number } = passage;
  dispatch(storage, operation, { type: "crossed", thread: thread.id, number, ...outcome });
}

/**
 * Visits the other side, and waits for one that is missing. A new commission and a closed thread do not
 * wait, since no answer is at stake.
 */
async function onceFound(
  { here, operation, effect: { thread, number }, signal }: BorderTask<EffectOf<"cross">>,
  work: (there: OpenWorkspace) => Promise<void>,
): Promise<void> {
  const { storage } = here;
  const border = () => borderOf(threadOf(storage.store.operations.load(operation), thread));
  const lap = lapTimer(storage.clock);
  for (let waitedMs = 0; !signal.aborted; waitedMs += lap()) {
    try {
      return await visit(here, border().workspace, work);
    } catch (error) {
      const { side, ending, missing } = border();
      const isNew = side === "out" && number === 1;
      if (!isMissing(error) || isNew || ending || waitedMs >= LONGEST_SEARCH_MS) throw error;
      if (!missing) dispatch(storage, operation, { type: "mark-missing", thread, missing: true });
    }
    await pause(storage.clock, SEARCH_PAUSE_MS, signal);
  }
}

function envelopeFor(here: Named, there: Storage, passage: Passage): Envelope {
  const { storage } = here;
  // A workspace that we no longer trust is still told that a thread has ended, but nothing else.
  if (passage.content.kind !== "end") checkTrusts(storage, there);
  const to = { name: nameOf(there), key: workspaceKey(there.files).key };
  // Get the name before the key: `workspaceName` refuses a copied workspace, or gives it a key of its own.
  const from = workspaceName(here);
  return sealEnvelope(workspaceKey(storage.files), { from, to, passage });
}

/** The only entry point for passages. No declaration is read before the sender is known to be trusted. */
export async function receive(
  here: Pick<OpenWorkspace, "storage" | "declarations">,
  envelope: Envelope,
  environment?: HandedEnvironment,
): Promise<void> {
  const { storage, declarations } = here;
  const receiver = {
    name: nameOf(storage),
    key: workspaceKey(storage.files).key,
    pinnedKeyOf: (name: string) => pinnedKey(storage, name),
  };
  const { from, passage } = openEnvelope(envelope, receiver);
  const known = () => storage.store.operations.ofThread(passage.thread);
  const subject = known() ?? (await catalogueIn(declarations, nameOf(storage)));
  // The thread and the trust are checked again under the write lock, so that one commission never opens two
  // operations, and none is accepted after its sender's trust has been removed.
  storage.write(() => {
    if (!receiver.pinnedKeyOf(from)) throw notTrusted(receiver.name, from, undefined);
    dispatch(storage, known() ?? subject, { type: "arrive", workspace: from, passage });
    if (environment && passage.content.kind === "request")
      chooseEnvironment(storage, passage.thread, environment);
  });
}

/** Errors in the declarations are private to this workspace, so the sender is not told the details. */
async function catalogueIn(declarations: Declarations, name: string): Promise<LiveCatalogue> {
  try {
    return await withRules(declarations, await validTeam(declarations));
  } catch (error) {
    if (!(error instanceof TroupeError) || error.kind !== "validation") throw error;
    const msg = `The declarations of ${name} have errors, so nothing starts there. A person finds them with \`nxs check\` in that workspace.`;
    throw new TroupeError("validation", "invalid_declarations", msg);
  }
}
