import { type Fact, type Message, memberOf, type Party, type Thread } from "@troupe/coordinator";
import type { Budget } from "@troupe/declarations";
import type { TranscriptEntry } from "@troupe/runtime";
import type { Database } from "@troupe/store";

export interface OperationRecord {
  id: string;
  chain: string;
  /** The machine that it belongs to. */
  machine: string;
  open: boolean;
  /** Its interrupted sessions, and its worktree while the work in that cannot be committed. */
  interrupted: Set<string>;
  /** Absent unless the operation has ever asked for a worktree. */
  worktree?: "opening" | "opened";
  /** Whether a person has ever accepted something in it that had not passed. */
  accepted?: true;
  /** Whether it has ever ended, asked a person or been interrupted. */
  hasStoodStill?: true;
  hasLanded?: true;
}

interface RunRecord {
  parallel: number;
  budget: Budget;
  operations: string[];
}

/** What the observer reads of the facts of runs. It ignores those of the board. */
type RunFact =
  | { type: "run-started"; terms: Omit<RunRecord, "operations"> }
  | { type: "item-taken"; item: string; operation: string };

export interface ThreadRecord
  extends Pick<Thread, "id" | "parent" | "to" | "session" | "member" | "job"> {
  operation: string;
  opener: Party;
  /** The other workspace, if it crosses a border, and whether the border was closed. */
  shared: { workspace: string; side: "in" | "out"; closed: boolean } | undefined;
  /** `open`: its newest message is a request. `escalated`: its newest message is an escalation. */
  open: boolean;
  escalated: boolean;
  rounds: number;
  stopped: boolean;
  messages: Message[];
}

export interface SessionRecord {
  operation: string;
  /** A session that summarises a round has none. */
  persona: string | undefined;
  thread: string;
}

type Quoting = { text: string; quotes: string | null };

interface EventRow extends Quoting {
  stream: string;
  author: string;
  at: number;
  commit: string | null;
  machine: string | null;
  untrusted: number;
  lost: number;
}

export interface Logged {
  operation: string;
  author: string;
  at: number;
  fact: Fact;
  /** `machine` wrote the event. `owner` is the machine that was entitled to decide it. */
  machine: string;
  owner: string;
  untrusted: boolean;
}

export type Written = { session: string; entry: TranscriptEntry };

const EVENTS = `SELECT stream, author, at, fact AS text, quotes, "commit", machine, untrusted, lost
  FROM events WHERE seq > ? ORDER BY seq`;
const TAKE_OVER = '"type":"taken-over"';

/** What the observer knows of a workspace. It reads the log with its own SQL, and keeps its own records. */
export class History {
  /** The events of operations. The array is replaced whenever the winning side of a fork changes. */
  events: Logged[] = [];
  /** The events of the board, runs, schedules and workflows. */
  readonly otherEvents: { stream: string; fact: { type: string } }[] = [];
  readonly operations = new Map<string, OperationRecord>();
  readonly threads = new Map<string, ThreadRecord>();
  readonly sessions = new Map<string, SessionRecord>();
  /** The operations that hold the working copy, and all that asked for it, in order. */
  readonly holders = new Set<string>();
  readonly claimants = new Set<string>();
  readonly runs = new Map<string, RunRecord>();
  /** By item, the newest operation that a run has opened for it. */
  readonly attempts = new Map<string, string>();
  /** The operations that a machine has tried to take over, and the bodies of the messages that lost. */
  readonly takenOver = new Set<string>();
  readonly overruled = new Set<string>();
  /** Whether the other machines trust this one. */
  isTrusted: boolean;
  /** The number of events in the log. */
  length = 0;
  #entries = 0;
  #lost = "[]";

  /** `machine` is empty in a workspace that syncs with no other. */
  constructor(
    readonly database: Database,
    readonly name: string,
    readonly machine: string,
    readonly wasStranger: boolean,
  ) {
    this.isTrusted = !wasStranger;
  }

  runsHere = (id: string) => this.operation(id).machine === this.machine;

  operation = (id: string) => this.operations.get(id) as OperationRecord;
  thread = (id: string) => this.threads.get(id) as ThreadRecord;
  session = (id: string) => this.sessions.get(id) as SessionRecord;

  rows<Row>(sql: string, ...values: unknown[]): Row[] {
    return this.database.$client.prepare(sql).all(...values) as Row[];
  }

  commissionsOf(session: string): ThreadRecord[] {
    return [...this.threads.values()].filter(({ opener }) => sessionIn(opener) === session);
  }

  /** The chain that has the working copy, or else is the first to get it. */
  get chainWithWorkingCopy(): string | undefined {
    const [first] = [...this.holders, ...this.claimants];
    return first && this.operation(first).chain;
  }

  /** The thread and those above it, nearest first. */
  threadsUpFrom(id: string | null): ThreadRecord[] {
    return id === null ? [] : [this.thread(id), ...this.threadsUpFrom(this.thread(id).parent)];
  }

  /** Yields the events of operations, each of which is recorded by then. */
  *newEvents(): Generator<Logged> {
    if (this.machine) this.#followForks();
    const rows = this.rows<EventRow>(EVENTS, this.length);
    this.length += rows.length;
    for (const row of rows) {
      if (row.commit !== null) continue;
      const event = { stream: row.stream, fact: this.#parse(row) };
      this.otherEvents.push(event);
      this.#recordForRun(event.stream, event.fact);
    }
    yield* this.#fold(rows);
  }

  *#fold(rows: EventRow[]): Generator<Logged> {
    let [commit, owner] = ["", ""];
    for (const row of rows) {
      if (row.commit === null) continue;
      const { stream: operation, author, at } = row;
      const machine = row.machine ?? this.machine;
      if (row.commit !== commit) {
        commit = row.commit;
        const takesOver = rows.some((it) => it.commit === commit && it.text.includes(TAKE_OVER));
        if (takesOver) this.takenOver.add(operation);
        owner = (!takesOver && this.operations.get(operation)?.machine) || machine;
      }
      const fact: Fact = this.#parse(row);
      const event = { operation, author, at, fact, machine, owner, untrusted: !!row.untrusted };
      if (!row.lost) {
        this.events.push(event);
        this.#record(event);
        this.#recordWork(event);
      } else if (fact.type === "message-posted") this.overruled.add(fact.message.body);
      // An event of this machine that lost a fork in the transaction that wrote it has never counted.
      if (!row.lost || machine !== this.machine) yield event;
    }
  }

  /** Rebuilds the records when the set of lost events changes. The records of the losing side stay, closed. */
  #followForks(): void {
    const sql = "SELECT seq FROM events WHERE lost AND seq <= ?";
    const lostUpTo = (seq: number) => JSON.stringify(this.rows(sql, seq));
    const hasChanged = lostUpTo(this.length) !== this.#lost;
    this.#lost = lostUpTo(Number.MAX_SAFE_INTEGER);
    if (!hasChanged) return;
    this.events = [];
    for (const set of [this.holders, this.claimants, this.overruled]) set.clear();
    for (const thread of this.threads.values()) thread.open = false;
    Array.from(this.#fold(this.rows<EventRow>(EVENTS, 0).slice(0, this.length)));
  }

  newEntries(): Written[] {
    const sql = "SELECT session, entry AS text, quotes FROM transcripts WHERE seq > ? ORDER BY seq";
    const rows = this.rows<Quoting & { session: string }>(sql, this.#entries);
    this.#entries += rows.length;
    return rows.map((row) => ({ session: row.session, entry: this.#parse(row) }));
  }

  #parse(row: Quoting) {
    if (row.quotes === null) return JSON.parse(row.text);
    return JSON.parse(this.#whole(row, (body) => JSON.stringify(body).slice(1, -1)));
  }

  /** The text with the bodies that it quotes put back, the last first so that the offsets hold. */
  #whole({ text, quotes }: Quoting, asQuoted = (body: string) => body): string {
    const sql = "SELECT body AS text, quotes FROM messages WHERE seq = ?";
    return (JSON.parse(quotes ?? "[]") as [number, number][]).reduceRight((whole, [at, seq]) => {
      const body = this.#whole(this.rows<Quoting>(sql, seq)[0] as Quoting);
      return whole.slice(0, at) + asQuoted(body) + whole.slice(at);
    }, text);
  }

  #recordForRun(run: string, fact: RunFact): void {
    if (fact.type === "run-started") this.runs.set(run, { ...fact.terms, operations: [] });
    if (fact.type !== "item-taken") return;
    this.runs.get(run)?.operations.push(fact.operation);
    this.attempts.set(fact.item, fact.operation);
  }

  #recordWork({ operation: id, fact }: Logged): void {
    const operation = this.operation(id);
    switch (fact.type) {
      case "worktree-requested":
        operation.worktree = "opening";
        break;
      case "worktree-opened":
        operation.worktree = "opened";
        break;
      case "worktree-failed":
        if (operation.worktree === "opened") operation.interrupted.add("worktree");
        break;
      case "worktree-resumed":
      case "worktree-closing":
        operation.interrupted.delete("worktree");
        break;
      case "landed":
        operation.hasLanded = true;
        break;
      case "landing-allowed":
        if (fact.accepted.length > 0) operation.accepted = true;
        break;
      case "round-moved":
        if (fact.entry.by === "accept" && fact.entry.person) operation.accepted = true;
        break;
    }
    if (!operation.open || operation.interrupted.size > 0 || this.threads.get(id)?.escalated)
      operation.hasStoodStill = true;
  }

  #record({ operation, fact, machine }: Logged): void {
    switch (fact.type) {
      case "operation-opened": {
        const chain = fact.chain?.id ?? operation;
        this.operations.set(operation, {
          id: operation,
          chain,
          machine,
          open: true,
          interrupted: new Set(),
        });
        break;
      }
      case "operation-reopened":
        this.operation(operation).open = true;
        break;
      case "operation-ended":
        this.operation(operation).open = false;
        this.holders.delete(operation);
        this.claimants.delete(operation);
        break;
      case "handed-over":
      case "taken-over":
        this.operation(operation).machine = fact.machine;
        this.operation(operation).interrupted.clear();
        this.holders.delete(operation);
        this.claimants.delete(operation);
        break;
      case "lease-requested":
        if (machine === this.machine) this.claimants.add(operation);
        break;
      case "lease-granted":
        if (machine === this.machine) this.holders.add(operation);
        break;
      case "lease-forgone":
        this.claimants.delete(operation);
        break;
      case "thread-opened": {
        const { border } = fact.thread;
        const shared = border && { ...border, closed: false };
        const fresh = { open: true, escalated: false, rounds: 0, stopped: false, messages: [] };
        this.threads.set(fact.thread.id, {
          ...fact.thread,
          member: memberOf(fact.thread),
          operation,
          shared,
          ...fresh,
        });
        break;
      }
      case "message-posted": {
        const { thread, kind } = fact.message;
        this.thread(thread).messages.push(fact.message);
        if (kind === "steering") break;
        Object.assign(this.thread(thread), {
          open: kind === "request",
          escalated: kind === "escalation",
        });
        break;
      }
      case "thread-closed":
        Object.assign(this.thread(fact.thread), { open: false, escalated: false });
        break;
      case "border-closed":
        Object.assign(this.thread(fact.thread).shared ?? {}, { closed: true });
        break;
      case "round-opened":
        this.thread(fact.thread).rounds += 1;
        break;
      case "round-stopped":
      case "step-started":
        this.thread(fact.thread).stopped = fact.type === "round-stopped";
        break;
      case "session-opened":
        this.sessions.set(fact.session, { operation, persona: fact.persona, thread: fact.thread });
        break;
      case "summary-started":
        this.sessions.set(fact.session, { operation, persona: undefined, thread: fact.thread });
        break;
      case "session-assigned":
        this.session(fact.session).thread = fact.thread;
        break;
      case "turn-interrupted":
        this.operation(operation).interrupted.add(fact.session);
        break;
      case "turn-queued":
      case "session-stopped":
        this.operation(operation).interrupted.delete(fact.session);
        break;
    }
  }
}

export const sessionIn = (party: Party) => (party.kind === "session" ? party.session : undefined);
