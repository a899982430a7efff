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
 * For writes that may give a chat to another machine. Its work stops by leaving the outbox, and with
 * that empty nobody else calls the host.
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
 * For the daily budget, also if the commit loses: the money is spent. It goes under the machine's id and
 * no operation's, so that `nxc usage` lists only the requests that were made here.
 */
function countSpending({ spending }: Store, { machine, events }: Received): void {
  for (const { fact, at } of events) {
    if (fact.type === "model-answered" && fact.bill)
      spending.add({ operation: machine, persona: "", ...fact.bill, ...fact.usage }, at);
  }
}

/** Makes the tables show the history that wins, by all that the log now holds. */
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

  // An order that only the losing history had carried out is the new owner's to carry out.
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

/** Trust that is taken away later does not give a chat back: its old sessions would start again. */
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

/** After another machine's commit, all that can be owed here is to adopt a chat that has just come. */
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
