import { type Fact, rootOf, type State } from "@troupe/coordinator";
import type { Event } from "@troupe/store";
import { nudge, passLeaseOn, type Storage, type Store } from "@troupe/workspace";
import { isSelf, isTrusted, ownMachine } from "./binding.js";
import {
  afterCommit,
  type Commit,
  historyUpTo,
  isTakeOver,
  lastEventOf,
  stateOf,
  winningHistory,
} from "./history.js";

export interface Received extends Commit {
  events: Omit<Event<Fact>, "stream">[];
  untrusted: boolean;
}

interface Logged extends Received {
  lost: boolean;
}

/**
 * Wraps a write that may move a chat to another machine, which removes the chat's effects from the outbox. If
 * that empties the outbox, nothing else would nudge the host to stop the running work, so this does.
 */
export async function stoppingLostWork<T>(
  storage: Storage,
  write: () => T | Promise<T>,
): Promise<T> {
  const { outbox } = storage.store;
  const hadWork = !outbox.isEmpty();
  const result = await write();
  if (hadWork && outbox.isEmpty())
    await nudge(storage.files.hostSocket, { credentials: {}, replace: false });
  return result;
}

/** Takes in another machine's commit, whose predecessor is in the log. Throws if it does not fit. */
export function receiveCommit(storage: Storage, operation: string, commit: Received): void {
  const { store } = storage;
  const { machine, previous, untrusted } = commit;
  const head = store.operations.versionOf(operation) ?? null;
  const continues = previous === head && (!isTakeOver(commit) || mayTakeOver(store, commit));
  const log = (lost: boolean) => {
    const events = commit.events.map((event) => ({ ...event, stream: operation }));
    store.log.append(events, { machine, previous, untrusted, lost });
  };

  if (continues) {
    const before = head === null ? undefined : store.operations.load(operation);
    if (!before) store.sync.placements.put(operation, { opener: machine });
    const opener = store.sync.placements.of(operation).opener ?? ownMachine(store);
    const after = afterCommit(before, commit, opener);
    log(false);
    if (untrusted) store.sync.placements.put(operation, { untrusted });
    project(store, operation, commit);
    place(storage, operation, before, after, commit);
  } else {
    if (previous === null) throw new Error("it opens a chat that exists");
    stateOf(historyUpTo<Commit>(commitsOf(store, operation), commit));
    log(true);
    resolveForks(storage, operation);
  }
  if (!untrusted) countSpending(store, commit);
}

/**
 * Counts towards the daily budget even if the commit loses a fork, since the money is spent. It is recorded
 * under the machine's id instead of an operation's, so that `nxc usage` lists only requests made here.
 */
function countSpending({ spending }: Store, { machine, events }: Received): void {
  for (const { fact, at } of events) {
    if (fact.type === "model-answered" && fact.bill)
      spending.add({ operation: machine, persona: "", ...fact.bill, ...fact.usage }, at);
  }
}

/** Updates the tables to the winning history among all the commits now in the log. */
export function resolveForks(storage: Storage, operation: string): void {
  const { store } = storage;
  const commits = commitsOf(store, operation);
  const history = winningHistory(commits, (commit) => mayTakeOver(store, commit));
  const head = history.at(-1);
  if (!head || lastEventOf(head) === store.operations.versionOf(operation)) return;

  const winners = new Set(history);
  const losers = commits.filter((commit) => !commit.lost && !winners.has(commit));
  const [before, after] = [store.operations.load(operation), stateOf(history)];
  for (const id of losers.flatMap(messageIdsOf)) store.messages.overrule(id);
  store.operations.dropLost(before, after);
  store.missed.dropAll(operation);
  for (const { id } of losers.flatMap(({ events }) => events)) store.log.setLost(id, true);

  // An order that only the losing history carried out must be carried out again by the new owner.
  store.sync.orders.reopenAll(operation);
  for (const commit of history) {
    if (commit.lost) {
      for (const { id } of commit.events) store.log.setLost(id, false);
      project(store, operation, commit);
    } else settleOrders(store, operation, commit);
  }
  store.sync.placements.put(operation, { untrusted: history.some(({ untrusted }) => untrusted) });
  place(storage, operation, before, after, head);
}

/** A take-over that already counts survives a later loss of trust. Undoing it would restart the old sessions. */
function mayTakeOver(store: Store, commit: Received | Logged): boolean {
  const counts = "lost" in commit && !commit.lost;
  return counts || !commit.untrusted || isTrusted(store, commit.machine);
}

function project(store: Store, operation: string, commit: Received): void {
  for (const { fact, at } of commit.events) {
    if (fact.type === "message-posted") store.messages.add(fact.message, at);
    if (fact.type === "thread-opened" && !commit.untrusted) store.board.linkThread(fact.thread, at);
  }
  settleOrders(store, operation, commit);
}

function settleOrders({ sync }: Store, operation: string, { events }: Received): void {
  for (const { fact } of events) {
    if (fact.type === "order-settled") sync.orders.settle(fact.order, operation, fact.refusal);
  }
}

/** Saves the state after another machine's commit. The only effect it can need here is to adopt an arriving chat. */
function place(
  storage: Storage,
  operation: string,
  before: State | undefined,
  after: State,
  head: Commit,
): void {
  const { store } = storage;
  checkOwnRecords(store, operation, before, after);
  store.operations.save(before, after, lastEventOf(head));

  const { machine, arriving } = after.operation.owner;
  const isHere = arriving && machine !== null && isSelf(store, machine);
  store.sync.placements.put(operation, { away: !isHere });
  const adopts = isHere && rootOf(after).state === "open";
  store.outbox.set(operation, adopts ? [{ key: `adopt:${operation}`, kind: "adopt" }] : []);
  if (store.leases.line().includes(operation)) {
    store.leases.leave(operation);
    passLeaseOn(storage);
  }
}

/** Records are stored by id alone, so one operation could otherwise overwrite another's. */
function checkOwnRecords(store: Store, operation: string, before: State | undefined, after: State) {
  const { ofThread, ofSession } = store.operations;
  const holders = [
    after.operation.id,
    ...[...after.threads.keys()].filter((id) => !before?.threads.has(id)).map(ofThread),
    ...[...after.sessions.keys()].filter((id) => !before?.sessions.has(id)).map(ofSession),
  ];
  if (holders.some((id) => id !== undefined && id !== operation)) {
    throw new Error("it uses an id of another chat");
  }
}

function commitsOf(store: Store, operation: string): Logged[] {
  const commits = new Map<string | null, Logged>();
  const here = ownMachine(store);
  for (const event of store.log.withLost(operation)) {
    const { previous, untrusted, lost } = event;
    const fresh = { machine: event.machine ?? here, previous, untrusted, lost, events: [] };
    const commit: Logged = commits.get(event.commit) ?? fresh;
    commit.events.push({ ...event, fact: event.fact as Fact });
    commits.set(event.commit, commit);
  }
  return [...commits.values()];
}

function messageIdsOf({ events }: Received): string[] {
  return events.flatMap(({ fact }) => (fact.type === "message-posted" ? [fact.message.id] : []));
}
