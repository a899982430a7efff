import { evolve, type Fact, rootOf, type State, threadOf } from "@troupe/coordinator";

/** The events of one decision. They are stored, sent and taken in together or not at all. */
export interface Commit {
  machine: string;
  /** The last event of the commit that it was decided after. Null for an operation's first. */
  previous: string | null;
  events: { id: string; at: number; fact: Fact }[];
}

export const lastEventOf = ({ events }: Commit): string => events.at(-1)?.id ?? "";

export function isTakeOver({ events }: Commit): boolean {
  return events.some(({ fact }) => fact.type === "taken-over");
}

/**
 * The state after another machine's commit. It throws if that machine neither owns the chat nor takes it
 * over, or if the facts do not fit the state. `opener` is the machine on which the operation was opened.
 */
export function afterCommit(before: State | undefined, commit: Commit, opener: string): State {
  const owner = before?.operation.owner.machine ?? opener;
  if (commit.machine !== owner && !isTakeOver(commit)) throw new Error("it does not own the chat");
  let state = before;
  for (const { fact, at } of commit.events) {
    if (state) checkFits(state, fact);
    state = evolve(state, fact, at);
  }
  if (!state || rootOf(state).parent !== null) throw new Error("it opens no thread");
  return state;
}

function checkFits(state: State, fact: Fact): void {
  if (fact.type === "operation-opened") throw new Error("it opens the chat twice");
  if (fact.type !== "thread-opened") return;
  if (state.threads.has(fact.thread.id)) throw new Error("it opens a thread twice");
  if (fact.thread.parent !== null) threadOf(state, fact.thread.parent);
}

export function stateOf(history: readonly Commit[]): State {
  const opener = history[0]?.machine ?? "";
  let state: State | undefined;
  for (const commit of history) state = afterCommit(state, commit, opener);
  if (!state) throw new Error("it follows nothing");
  return state;
}

/** The commits that lead to this one, oldest first, and itself. */
export function historyUpTo<C extends Commit>(commits: readonly C[], last: C): C[] {
  const byEnd = new Map(commits.map((commit) => [lastEventOf(commit), commit]));
  const history: C[] = [];
  for (let next: C | undefined = last; next; next = byEnd.get(next.previous ?? ""))
    history.push(next);
  return history.reverse();
}

/**
 * The commits that count, whatever order they arrived in. At a fork a take-over beats the owner's commit.
 * Between two commits of the same kind, the lower id wins.
 */
export function winningHistory<C extends Commit>(
  commits: readonly C[],
  mayTakeOver: (commit: C) => boolean,
): C[] {
  const winners = new Map<string | null, C>();
  for (const commit of commits) {
    if (isTakeOver(commit) && !mayTakeOver(commit)) continue;
    const rival = winners.get(commit.previous);
    if (!rival || beats(commit, rival)) winners.set(commit.previous, commit);
  }
  const history: C[] = [];
  for (let next = winners.get(null); next; next = winners.get(lastEventOf(next)))
    history.push(next);
  return history;
}

function beats(commit: Commit, rival: Commit): boolean {
  if (isTakeOver(commit) !== isTakeOver(rival)) return isTakeOver(commit);
  return lastEventOf(commit) < lastEventOf(rival);
}
