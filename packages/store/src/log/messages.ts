import type { Message } from "@troupe/coordinator";
import { and, eq, max, type SQL, sql } from "drizzle-orm";
import { damage, parseStored } from "../sqlite/damage.js";
import { type Database, inserter, lazily, param, params, reader } from "../sqlite/statements.js";
import type { Transactions } from "../sqlite/transactions.js";
import { messageSearch } from "./message-search.js";
import {
  cutQuotes,
  cutQuotesFromJson,
  type Quotable,
  type Quotes,
  restoreQuotes,
  SHORTEST_QUOTE,
} from "./quotes.js";
import { messages } from "./schema.js";

export interface StoredMessage extends Message {
  at: number;
}

export type Messages = ReturnType<typeof messageTable>;

const STANDS = sql`NOT overruled`;

/** A message with its whole body, and its place in the table. */
interface Row {
  seq: number;
  message: StoredMessage;
  /** The body escaped for a JSON string, cached on first use. */
  json: string | undefined;
}

function inJson(row: Row): string {
  row.json ??= JSON.stringify(row.message.body).slice(1, -1);
  return row.json;
}

/** A body with half a surrogate pair is not quoted: the half survives in JSON, but not in a text column. */
function isQuotable(row: Row | undefined): row is Row {
  const body = row?.message.body ?? "";
  return body.length >= SHORTEST_QUOTE && body.isWellFormed();
}

/** The size of the message cache. A message never changes, and is usually read again soon after it is posted. */
const KEPT_CHARACTERS = 8_000_000;
const ROW_CHARACTERS = 500;

export function messageTable(db: Database, transactions: Transactions) {
  const insert = inserter(db, () =>
    db.insert(messages).values({
      ...params("seq", "id", "thread", "from", "kind", "at", "body", "quotes"),
      ...params("substituted", "needsRework", "composed"),
    }),
  );
  const buffer = transactions.buffer<typeof messages.$inferInsert>(insert);
  const newest = lazily(() =>
    db
      .select({ seq: max(messages.seq) })
      .from(messages)
      .prepare(),
  );
  const lastSeq = transactions.notes<number>();

  /** `seq` is assigned here and not by SQLite, because other rows quote a message by it before its row is written. */
  function nextSeq(): number {
    const last = lastSeq.once("", () => {
      buffer.flush();
      return newest().get()?.seq ?? 0;
    });
    lastSeq.set("", last + 1);
    return last + 1;
  }

  const select = (where: SQL | undefined) =>
    reader(db, () => db.select().from(messages).where(where).orderBy(messages.seq));
  const byId = select(and(eq(messages.id, param("id")), STANDS));
  const bySeq = select(eq(messages.seq, param("seq")));
  const byThread = select(and(eq(messages.thread, param("thread")), STANDS));

  /** Keyed by id and by `seq`. Cleared on rollback, since a `seq` that was rolled back may be used again. */
  const recent = new Map<string | number, Row>();
  let kept = 0;
  function forget(): void {
    recent.clear();
    kept = 0;
  }
  transactions.onUndo(forget);

  function keep(row: Row, ...keys: (string | number)[]): Row {
    if (kept > KEPT_CHARACTERS) forget();
    kept += row.message.body.length + ROW_CHARACTERS;
    for (const key of keys) recent.set(key, row);
    return row;
  }

  function rowOf(stored: typeof messages.$inferSelect): Row {
    const { seq, quotes, overruled: _, ...message } = stored;
    message.body = restoreQuotes(message.body, quotes, (quoted) => quotedRow(quoted).message.body);
    return { seq, message, json: undefined };
  }

  function find(id: string): Row | undefined {
    if (recent.has(id)) return recent.get(id);
    buffer.flush();
    const stored = byId.get({ id });
    return stored && keep(rowOf(stored), id, stored.seq);
  }

  function quotedRow(seq: number): Row {
    const known = recent.get(seq);
    if (known) return known;
    buffer.flush();
    const stored = bySeq.get({ seq });
    if (!stored) throw damage("a quoted message is missing");
    return keep(rowOf(stored), seq);
  }

  function quotable(ids: readonly string[]): Quotable[] {
    const bodies: Quotable[] = [];
    for (const id of ids) {
      const row = find(id);
      if (isQuotable(row)) bodies.push({ seq: row.seq, text: row.message.body });
    }
    return bodies;
  }

  return {
    ...messageSearch(db, buffer.flush),

    /** `quoted` names the messages that a composed one was made from. Call it inside `write`. */
    add(posted: Message, at: number, quoted: readonly string[] = []): void {
      // Only these fields are taken: another machine's message may have more.
      const { id, thread, from, kind, substituted, needsRework, composed, body: whole } = posted;
      const message = {
        id,
        thread,
        from,
        kind,
        substituted,
        needsRework,
        composed,
        at,
        body: whole,
      };
      const bodies = message.composed ? quotable(quoted) : [];
      const { text: body, quotes } = cutQuotes(message.body.toWellFormed(), bodies);
      const seq = nextSeq();
      buffer.add({ seq, quotes, ...message, body });
      keep({ seq, message, json: undefined }, message.id, seq);
    },

    get(id: string): StoredMessage {
      const row = find(id);
      if (!row) throw new Error(`Message ${id} is not stored`);
      return row.message;
    },

    inThread(thread: string): StoredMessage[] {
      buffer.flush();
      return byThread.all({ thread }).map((stored) => rowOf(stored).message);
    },

    overrule(id: string): void {
      buffer.flush();
      db.update(messages)
        .set({ overruled: true })
        .where(and(eq(messages.id, id), STANDS))
        .run();
      forget();
    },

    /** The fact that posts a message as JSON text, without the body. */
    packPosted(fact: { message: Message }): { text: string; quotes: Quotes | null } {
      const row = find(fact.message.id);
      if (!isQuotable(row) || row.message.body !== fact.message.body)
        return { text: JSON.stringify(fact), quotes: null };
      const text = JSON.stringify({ ...fact, message: { ...fact.message, body: "" } });
      // Inside a string value the quotation marks would be escaped, so this match can only be the `body` key itself.
      return { text, quotes: [[text.indexOf('"body":""') + '"body":"'.length, row.seq]] };
    },

    /** A value as JSON text, without the bodies of these messages. */
    pack: (value: unknown, quoted: readonly string[]) => cutQuotesFromJson(value, quotable(quoted)),

    unpack: <T>(text: string, quotes: Quotes | null, name: string): T =>
      parseStored(
        restoreQuotes(text, quotes, (seq) => inJson(quotedRow(seq))),
        name,
      ),
  };
}
