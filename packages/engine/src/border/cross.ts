import { borderOf, nextPassage, type Passage, threadOf } from "@troupe/coordinator";
import { sealEnvelope } from "@troupe/sync/envelope";
import { workspaceKey } from "../identity/keys.js";
import { workspaceName } from "../identity/name.js";
import { dispatch } from "../workspace/dispatch.js";
import type { Site } from "../workspace/site.js";
import { type Errand, persist } from "./errand.js";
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
  const refusal = await persist(errand, () =>
    visit(site, borderOf(thread).workspace, (there) => deliver(errand, there, passage)),
  );
  if (signal.aborted) return;
  const { number } = passage;
  const outcome = refusal && { refusal };
  dispatch(site, operation, { type: "crossed", thread: thread.id, number, ...outcome });
}

async function deliver({ site, credentials }: Errand, there: Site, passage: Passage) {
  // Work is still called off in a workspace that has lost our trust, but it is told nothing else.
  if (passage.content.kind !== "end") checkTrusts(site, there);
  const to = { name: nameOf(there), key: workspaceKey(there.files).key };
  const letter = { from: workspaceName(site), to, passage };
  await receive(there, sealEnvelope(workspaceKey(site.files), letter));
  await attend(there, trusts(site, there) ? credentials() : {});
}
