import type { Catalogue } from "./catalogue/catalogue.js";
import { dueOf } from "./rounds/time-outs.js";
import { borderThreads, silenceEndsAt } from "./state/border.js";
import { rootOf } from "./state/queries.js";
import type { Session, State, Thread } from "./state/state.js";
import { isSaved } from "./threads/worktree.js";

/** Work for the host. Carrying one out twice does no harm; the key says when two are the same. */
export type Effect = { key: string } & (
  | { kind: "run-turn"; session: string; turn: number }
  | { kind: "stop-turn"; session: string; turn: number }
  | { kind: "run-preconditions"; thread: string; stepNumber: number }
  | { kind: "check-time"; thread: string; due: number }
  | { kind: "cross"; thread: string; number: number }
  | { kind: "check-border"; thread: string; due: number }
  | { kind: "check-line" }
  | { kind: "adopt" }
  | { kind: "tend-worktree" }
  | { kind: "run-check"; thread: string }
  | { kind: "land"; thread: string }
);

/** What a decision adds to the outbox, and the keys of what it takes out. */
export interface EffectChanges {
  added: Effect[];
  removed: string[];
}

/**
 * The effects that a state still waits for. The outbox is kept equal to this, so an effect is queued
 * by the commit that makes it necessary and leaves with the commit that records its outcome.
 */
export function pendingEffects(state: State, catalogue: Catalogue): Effect[] {
  return effectsOf(state, catalogue, state.sessions.values(), new Set(state.threads.keys()));
}

/** How `pendingEffects` differs between two states. Only the records that have changed are looked at. */
export function changedEffects(
  before: State | undefined,
  after: State,
  catalogue: Catalogue,
): EffectChanges {
  const sessions = after.sessions.changedSince(before?.sessions);
  const threads = new Set<string>();
  for (const { id } of after.threads.changedSince(before?.threads)) threads.add(id);
  // A thread's time-out depends on its session.
  for (const { thread } of sessions) threads.add(thread);
  const removed = new Set<string>();
  if (before)
    for (const { key } of effectsOf(before, catalogue, sessions, threads)) removed.add(key);
  const owed = effectsOf(after, catalogue, sessions, threads);
  return { added: owed.filter(({ key }) => !removed.delete(key)), removed: [...removed] };
}

function effectsOf(
  state: State,
  catalogue: Catalogue,
  sessions: readonly { id: string }[],
  threads: ReadonlySet<string>,
): Effect[] {
  const effects = forOperation(state).concat(forWorktree(state));
  for (const { id } of sessions) {
    const session = state.sessions.get(id);
    if (session) effects.push(...forSession(session));
  }
  for (const id of threads) {
    const thread = state.threads.get(id);
    if (thread?.state === "open") effects.push(...forThread(state, catalogue, thread));
    if (thread?.border) effects.push(...forBorder(thread));
  }
  return effects;
}

function forOperation(state: State): Effect[] {
  const { id, owner, lease, lineChecked } = state.operation;
  if (owner.arriving && rootOf(state).state === "open")
    return [{ key: `adopt:${id}`, kind: "adopt" }];
  // Only a chain that spans workspaces can wait for one working copy while it holds another.
  const mayDeadlock = lease === "wanted" && !lineChecked && borderThreads(state.threads).length > 0;
  return mayDeadlock ? [{ key: `line:${id}`, kind: "check-line" }] : [];
}

/** One effect opens, saves and closes, so that an operation's git work is never done twice at once. */
function forWorktree({ operation: { id, worktree } }: State): Effect[] {
  if (!worktree || worktree.phase === "none" || worktree.failure) return [];
  if (worktree.phase === "ready" && isSaved(worktree)) return [];
  return [{ key: `worktree:${id}:${worktree.phase}`, kind: "tend-worktree" }];
}

function forBorder(thread: Thread): Effect[] {
  const { id, border } = thread;
  const effects: Effect[] = [];
  const number = border?.outgoing[0]?.number;
  if (number !== undefined) {
    effects.push({ key: `cross:${id}:${number}`, kind: "cross", thread: id, number });
  }
  const due = silenceEndsAt(thread);
  if (due !== undefined) {
    effects.push({ key: `border:${id}:${due}`, kind: "check-border", thread: id, due });
  }
  return effects;
}

function forSession({ id: session, phase, turn }: Session): Effect[] {
  if (phase === "idle" || phase === "interrupted") return [];
  const kind = phase === "stopping" ? "stop-turn" : "run-turn";
  return [{ key: `${kind}:${session}:${turn}`, kind, session, turn }];
}

function forThread(state: State, catalogue: Catalogue, thread: Thread): Effect[] {
  const { id, round } = thread;
  const effects: Effect[] = [];
  if (thread.job)
    effects.push({
      key: `job:${id}`,
      kind: thread.job.kind === "run" ? "run-check" : "land",
      thread: id,
    });
  if (round?.phase === "checking") {
    const { stepNumber } = round;
    effects.push({
      key: `preconditions:${id}:${stepNumber}`,
      kind: "run-preconditions",
      thread: id,
      stepNumber,
    });
  }
  const due = dueOf(state, catalogue, thread);
  if (due !== undefined)
    effects.push({ key: `time:${id}:${due}`, kind: "check-time", thread: id, due });
  return effects;
}
