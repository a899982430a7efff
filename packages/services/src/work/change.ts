import type { State } from "@troupe/coordinator";
import { rootOf } from "@troupe/coordinator";
import { TroupeError } from "@troupe/core";
import { deleteBranch, diffOf } from "@troupe/git";
import type { OpenWorkspace } from "@troupe/workspace";
import {
  anonymous,
  catalogueOf,
  dispatch,
  operationChange,
  operationMeant,
  ownedElsewhere,
  partyOf,
  rehearse,
  runsElsewhere,
} from "@troupe/workspace";
import { type Keep, once } from "../calls/once.js";
import type { Sender } from "../chat/context.js";
import { submit } from "../chat/submit.js";
import { checkInScope } from "../chat/visibility.js";
import { watch } from "../chat/watch.js";
import { changeView } from "../chat/work-view.js";
import type { BranchRequest, Diff, Discarded, Landed, LandRequest } from "./api.js";

type Worker = Sender & Pick<OpenWorkspace, "workingCopy" | "env">;

const placeOf = ({ workingCopy: root, env }: Worker) => ({ root, env: anonymous(env) });

export async function diff(
  who: Worker,
  { thread, stat }: { thread: string; stat?: boolean },
): Promise<Diff> {
  const id = operationMeant(who.storage, who.caller, thread);
  checkInScope(who, id);
  const state = who.storage.store.operations.load(id);
  const change = changeView(state);
  const commits = commitsOf(state);
  if (!change || !commits) {
    const msg = `Operation ${id} has not worked in a worktree, so it has no branch. \`changes\` gives what it has changed in the working copy.`;
    throw new TroupeError("conflict", "no_branch", msg);
  }
  return { thread_id: id, change, diff: (await diffOf(placeOf(who), ...commits, { stat })).text };
}

/** The two commits between which the operation's change lies. */
export function commitsOf(state: State): [from: string, to: string] | undefined {
  const { snapshot, landed } = state.operation.worktree ?? {};
  if (landed && changeView(state)?.landed) return [landed.parent, landed.commit];
  return snapshot ? [snapshot.baseCommit, snapshot.commit] : undefined;
}

const lastLanding = ({ threads }: State) =>
  threads.values().findLast(({ job }) => job?.kind === "land");

/** How an operation stood when it joined the queue, to tell this landing from an earlier one. */
interface Queued {
  id: string;
  answer: string | null | undefined;
  landed: string | undefined;
}

function checkReviewed(state: State, { commit }: BranchRequest): void {
  if (commit === undefined || commit === changeView(state)?.commit) return;
  const msg = `The change is no longer the commit ${commit}, so nothing was done. Review it again.`;
  throw new TroupeError("conflict", "branch_changed", msg);
}

async function queue(who: Worker, request: LandRequest, keep: Keep<Queued>) {
  const { thread, accept = false } = request;
  const { storage, caller } = who;
  const id = operationMeant(storage, caller, thread);
  const from = partyOf(caller, catalogueOf(storage, id));
  const state = storage.store.operations.load(id);
  const answer = lastLanding(state)?.answer;
  const queued = { id, answer, landed: state.operation.worktree?.landed?.commit };
  const onDecided = ({ state: decided }: { state: State }) => {
    checkReviewed(decided, request);
    keep(queued);
  };
  await submit(who, id, { type: "land", from, accept }, { onDecided });
  return queued;
}

export async function land(who: Worker, request: LandRequest): Promise<Landed> {
  const { storage } = who;
  const { id, ...before } = await once<Queued>(who, "land", request, (keep) =>
    queue(who, request, keep),
  );
  for await (const _ of watch(who, request.signal)) {
    const state = storage.store.operations.load(id);
    const { worktree } = state.operation;
    const landing = lastLanding(state);
    const hasLanded = worktree?.landed?.commit !== before.landed;
    // Another machine's take-over stops the landing, or overrules it altogether.
    if (!landing || (!hasLanded && runsElsewhere(storage.store, id)))
      throw ownedElsewhere(storage.store, id);
    const { answer, needsRework, escalated, state: now } = landing;
    const isAboutToStart = answer === before.answer && rootOf(state).state === "open";
    if (isAboutToStart || now === "open" || worktree?.phase === "closing") continue;
    const outcome = hasLanded
      ? "landed"
      : answer && !needsRework && !escalated
        ? "nothing"
        : "not_landed";
    const words = answer ? storage.store.messages.get(answer).body : "The operation was withdrawn.";
    return { thread_id: id, outcome, answer: words, change: changeView(state) };
  }
  throw new Error("watch() ended");
}

export function discard(who: Worker, request: BranchRequest): Promise<Discarded> {
  const { storage, caller } = who;
  return once(who, "discard", request, async (keep) => {
    const id = operationMeant(storage, caller, request.thread);
    const command = { type: "discard", from: partyOf(caller, catalogueOf(storage, id)) } as const;
    rehearse(storage, operationChange(storage, id, command));
    const state = storage.store.operations.load(id);
    checkReviewed(state, request);
    const branch = state.operation.worktree?.branch as string;
    const commit = await deleteBranch(placeOf(who), branch);
    return storage.write(() => {
      dispatch(storage, id, command);
      return keep({ thread_id: id, branch, commit: commit ?? null });
    });
  });
}
