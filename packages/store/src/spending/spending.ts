import type { Usage } from "@troupe/core";
import { and, count, eq, getTableColumns, gte, sql } from "drizzle-orm";
import { hasRefs, type Refs } from "../operations/refs.js";
import { threads } from "../operations/schema.js";
import { type Database, excluded, lazily, param, params, writer } from "../sqlite/statements.js";
import { recentSpending } from "./recent.js";
import { charges, spending } from "./schema.js";

export interface Charge extends Usage {
  operation: string;
  persona: string;
  model: string;
  /** In billionths of a dollar. Null for a model with no price. */
  cost: number | null;
}

export interface Spent extends Charge {
  requests: number;
  /** The subject of the operation's root thread. */
  subject: string;
}

const COUNTS = [
  "input_tokens",
  "output_tokens",
  "cache_creation_input_tokens",
  "cache_read_input_tokens",
  "cost",
] as const;

type Count = (typeof COUNTS)[number];

function forCounts<T>(make: (name: Count) => T): Record<Count, T> {
  return Object.fromEntries(COUNTS.map((name) => [name, make(name)])) as Record<Count, T>;
}

/** Running totals, so that a report costs a row for each of them and not one for each request. */
export function spendingTables(db: Database) {
  const addToTotal = writer(db, () =>
    db
      .insert(spending)
      .values({
        ...params("operation", "persona", "model", ...COUNTS),
        firstAt: param("at"),
        lastAt: param("at"),
        requests: 1,
      })
      .onConflictDoUpdate({
        target: [spending.operation, spending.persona, spending.model],
        set: {
          firstAt: sql`min(${spending.firstAt}, ${excluded("first_at")})`,
          lastAt: sql`max(${spending.lastAt}, ${excluded("last_at")})`,
          requests: sql`${spending.requests} + 1`,
          ...forCounts((name) => sql`${spending[name]} + ${excluded(name)}`),
        },
      }),
  );
  // Looking the total up again costs less than `RETURNING`.
  const total = () =>
    db
      .select({ seq: spending.seq })
      .from(spending)
      .where(
        and(
          ...(["operation", "persona", "model"] as const).map((name) =>
            eq(spending[name], param(name)),
          ),
        ),
      );
  const addCharge = writer(db, () =>
    db.insert(charges).values({ ...params("at", ...COUNTS), total: sql`${total()}` }),
  );
  const laterPart = lazily(() =>
    db
      .select({ requests: count(), ...forCounts((name) => sql<number>`sum(${charges[name]})`) })
      .from(charges)
      .where(and(eq(charges.total, param("total")), gte(charges.at, param("from"))))
      .prepare(),
  );

  return {
    add(charge: Charge, at: number): void {
      const values = { at, ...charge };
      addToTotal(values);
      addCharge(values);
    },
    recent: recentSpending(db),
    /** What was spent at that instant or later. */
    since(from: number, refs?: Refs): Spent[] {
      const subject = sql<string>`json_extract(${threads.record}, '$.subject')`;
      const rows = db
        .select({ ...getTableColumns(spending), subject })
        .from(spending)
        .innerJoin(threads, eq(threads.id, spending.operation))
        .where(and(gte(spending.lastAt, from), hasRefs(db, spending.operation, refs)))
        .all();
      return rows.map((row) =>
        row.firstAt < from ? { ...row, ...laterPart().get({ total: row.seq, from }) } : row,
      );
    },
  };
}
