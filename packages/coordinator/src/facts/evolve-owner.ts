import { rootOf, threadOf } from "../state/queries.js";
import type { InboxItem, Owner, State } from "../state/state.js";
import type { OwnerFact } from "./facts.js";
import { withOperation, withSession, withThread } from "./updates.js";

export const FIRST_OWNER: Owner = { machine: null, epoch: 0, leavingFor: null, arriving: false };

export function evolveOwner(state: State, fact: OwnerFact, at: number): State {
  const { owner, worktree } = state.operation;
  switch (fact.type) {
    case "order-settled":
      return state;
    case "hand-over-asked":
      return withOperation(state, { owner: { ...owner, leavingFor: fact.machine } });
    case "handed-over":
    case "taken-over": {
      const epoch = owner.epoch + (fact.type === "taken-over" ? 1 : 0);
      const next = { machine: fact.machine, epoch, leavingFor: null, arriving: true };
      return withOperation(leftBehind(state, at), {
        owner: next,
        lease: "none",
        ...(worktree && { worktree: { ...worktree, phase: "none", path: null, failure: null } }),
      });
    }
    case "operation-adopted":
      return withOperation(state, {
        catalogue: fact.catalogue,
        owner: { ...owner, arriving: false },
      });
    case "thread-adopted": {
      const { thread, session } = fact;
      const requests = threadOf(state, thread).unread.map(
        (message): InboxItem => ({ kind: "request", thread, message }),
      );
      const served = withThread(state, thread, () => ({ session, unread: [] }));
      return withSession(served, session, () => ({ inbox: [{ kind: "history" }, ...requests] }));
    }
  }
}

/** The state after a change of owner. Sessions, rounds and crossings do not move; only unread requests do. */
function leftBehind(state: State, at: number): State {
  const root = rootOf(state);
  const inbox = state.sessions.get(root.session ?? "")?.inbox ?? [];
  const unread = inbox.flatMap((item) => (item.kind === "request" ? [item.message] : []));
  let next = withThread(state, root.id, ({ round }) => ({
    session: null,
    unread: [...root.unread, ...unread],
    round: round && { ...round, phase: "over" },
  }));
  for (const { id, phase, inbox } of state.sessions.values()) {
    if (phase === "idle" && inbox.length === 0) continue;
    next = withSession(next, id, () => ({ phase: "idle", since: at, inbox: [], cause: null }));
  }
  for (const { id, border } of state.threads.values()) {
    if (border) next = withThread(next, id, () => ({ border: { ...border, outgoing: [] } }));
  }
  return next;
}
