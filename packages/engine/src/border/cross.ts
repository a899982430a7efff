import { borderOf, nextPassage, type Passage, threadOf } from "@troupe/coordinator";
import { type Envelope, sealEnvelope } from "@troupe/sync/envelope";
import { workspaceKey } from "../identity/keys.js";
import { workspaceName } from "../identity/name.js";
import { dispatch } from "../workspace/dispatch.js";
import type { Site } from "../workspace/site.js";
import { type Errand, tryPatiently } from "./errand.js";
import { attend, visit } from "./neighbour.js";
import { receive } from "./receive.js";
import { checkTrusts, nameOf, trusts } from "./trust.js";

/**
 * Carries one passage across. It leaves the outbox only once the other side has stored it, and that
 * side takes it in only once, so a process may die anywhere in between.
 */
export async function cross(errand: Errand, effect: { thread: string; number: number }) {
  const { site, operation, signal } = errand;
  const state = site.store.operations.load(operation);
  const thread = threadOf(state, effect.thread);
  const passage = nextPassage(state, thread, site.store.messages.get);
  if (passage?.number !== effect.number) return;

  let isStored = false;
  const refusal = await tryPatiently(errand, () =>
    visit(site, borderOf(thread).workspace, async (there) => {
      await receive(there, envelopeFor(site, there, passage));
      isStored = true;
      await attend(there, trusts(site, there) ? errand.credentials() : {});
    }),
  );
  if (signal.aborted) return;
  // What is stored there stands even if no host would start, and the next one finds it.
  const outcome = refusal && !isStored ? { refusal } : {};
  const { number } = passage;
  dispatch(site, operation, { type: "crossed", thread: thread.id, number, ...outcome });
}

function envelopeFor(site: Site, there: Site, passage: Passage): Envelope {
  // Work is still called off in a workspace that has lost our trust, but it is told nothing else.
  if (passage.content.kind !== "end") checkTrusts(site, there);
  const to = { name: nameOf(there), key: workspaceKey(there.files).key };
  return sealEnvelope(workspaceKey(site.files), { from: workspaceName(site), to, passage });
}
