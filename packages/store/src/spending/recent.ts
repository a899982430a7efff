import { and, eq, gt, gte, lte, max, sql } from "drizzle-orm";
import { type Database, lazily, param } from "../sqlite/statements.js";
import { charges, spending } from "./schema.js";

const MINUTE_MS = 60_000;

/** `cost` is in billionths of a dollar, and leaves out the requests that had no price. */
interface Sum {
  tokens: number;
  cost: number;
}

interface Minute extends Sum {
  end: number;
}

export interface RecentSpending extends Sum {
  /** The minutes in which anything was spent, oldest first. */
  parts(): Minute[];
}

const startOf = (instant: number) => Math.floor(instant / MINUTE_MS) * MINUTE_MS;

/**
 * Spending in a sliding window that starts at the beginning of the minute of `since`. The window's charges
 * are read once and cached as sums per minute. Each later call reads only the new charges.
 */
export function recentSpending(db: Database): (since: number) => RecentSpending {
  const end =
    sql<number>`${charges.at} - ${charges.at} % ${MINUTE_MS} + ${MINUTE_MS}`.inlineParams();
  const tokens = sql`${charges.input_tokens} + ${charges.output_tokens} + ${charges.cache_creation_input_tokens} + ${charges.cache_read_input_tokens}`;
  const newest = lazily(() =>
    db
      .select({ seq: max(charges.seq) })
      .from(charges)
      .prepare(),
  );
  // Charges are indexed only by their total, so a cross join forces SQLite to start from the totals.
  const period = lazily(() =>
    db
      .select({
        end,
        tokens: sql<number>`total(${tokens})`,
        cost: sql<number>`total(${charges.cost})`,
      })
      .from(spending)
      .crossJoin(charges)
      .where(
        and(
          gte(spending.lastAt, param("from")),
          eq(charges.total, spending.seq),
          gte(charges.at, param("from")),
          lte(charges.seq, param("seq")),
        ),
      )
      .groupBy(end)
      .prepare(),
  );
  const after = lazily(() =>
    db
      .select({
        seq: charges.seq,
        end,
        tokens: sql<number>`${tokens}`,
        cost: sql<number>`ifnull(${charges.cost}, 0)`,
      })
      .from(charges)
      .where(gt(charges.seq, param("seq")))
      .orderBy(charges.seq)
      .prepare(),
  );

  let kept: Tally | undefined;
  return (since) => {
    const from = startOf(since);
    let tally = kept;
    // If the clock was set back, the window includes minutes that were dropped from the cache, so read it again.
    if (!tally || from < tally.from) {
      const seq = newest().get()?.seq ?? 0;
      tally = new Tally(from, seq, period().all({ from, seq }));
    } else if (from > tally.from) tally = new Tally(from, tally.seq, tally.parts());
    const added = after().all({ seq: tally.seq });
    // An open transaction may still be rolled back, so its charges are added to a copy and not cached.
    if (!db.$client.inTransaction) kept = tally;
    else if (added.length > 0) tally = new Tally(from, tally.seq, tally.parts());
    for (const charge of added) {
      tally.add(charge);
      tally.seq = charge.seq;
    }
    return tally;
  };
}

/** The charges up to `seq` that were made at `from` or later. */
class Tally implements RecentSpending {
  tokens = 0;
  cost = 0;
  readonly #minutes = new Map<number, Minute>();

  constructor(
    readonly from: number,
    public seq: number,
    minutes: Minute[],
  ) {
    for (const minute of minutes) this.add(minute);
  }

  add({ end, tokens, cost }: Minute): void {
    if (end <= this.from) return;
    const before = this.#minutes.get(end) ?? { tokens: 0, cost: 0 };
    this.#minutes.set(end, { end, tokens: before.tokens + tokens, cost: before.cost + cost });
    this.tokens += tokens;
    this.cost += cost;
  }

  parts(): Minute[] {
    return [...this.#minutes.values()].sort((a, b) => a.end - b.end);
  }
}
