import type { RunEffect } from "@troupe/board";
import type { Effect } from "@troupe/coordinator";
import type { WorkflowEffect } from "@troupe/workflows";
import { eq } from "drizzle-orm";
import {
  type Database,
  inserter,
  lazily,
  param,
  params,
  reader,
  writer,
} from "../sqlite/statements.js";
import type { Transactions } from "../sqlite/transactions.js";
import { outbox } from "./schema.js";

export interface QueuedEffect {
  /** For a workflow's effect, the id of its instance, and for a run's that of the run. */
  operation: string;
  effect: Effect | WorkflowEffect | RunEffect;
}

/** By key, in the order of the changes: the effect that was queued, or null if it was removed. */
export type OutboxChanges = Map<string, QueuedEffect | null>;

export interface OutboxChange {
  operation: string;
  added: readonly QueuedEffect["effect"][];
  removed: readonly string[];
}

export function outboxTable(db: Database, transactions: Transactions) {
  const all = reader(db, () => db.select().from(outbox).orderBy(outbox.seq));
  const first = reader(db, () => db.select({ seq: outbox.seq }).from(outbox));
  const keysOf = reader(db, () =>
    db
      .select({ key: outbox.key })
      .from(outbox)
      .where(eq(outbox.operation, param("operation"))),
  );
  const insert = inserter(db, () =>
    db
      .insert(outbox)
      .values(params("key", "operation", "effect"))
      .onConflictDoNothing(),
  );
  const remove = writer(db, () => db.delete(outbox).where(eq(outbox.key, param("key"))));
  /** It changes whenever another connection commits. */
  const dataVersion = lazily(() => db.$client.prepare("PRAGMA data_version").pluck());

  /** For each follower, the changes since it last asked. Undefined: it must read the table again. */
  const followers = new Set<{ changes: OutboxChanges | undefined }>();
  const buffer = transactions.buffer(write, () => {
    for (const follower of followers) follower.changes = undefined;
  });

  /** An effect that is added and removed within one commit is never written. */
  function write(changes: OutboxChange[]): void {
    const added = new Map<string, QueuedEffect>();
    const removed = new Set<string>();
    for (const { operation, ...change } of changes) {
      for (const key of change.removed) if (!added.delete(key)) removed.add(key);
      for (const effect of change.added) added.set(effect.key, { operation, effect });
    }
    for (const key of removed) remove({ key });
    insert(Array.from(added, ([key, { operation, effect }]) => ({ key, operation, effect })));
  }

  function change(operation: string, { added, removed }: Omit<OutboxChange, "operation">): void {
    if (added.length + removed.length === 0) return;
    buffer.add({ operation, added, removed });
    for (const { changes } of followers) {
      for (const key of removed) changes?.set(key, null);
      for (const effect of added) changes?.set(effect.key, { operation, effect });
    }
  }

  function pending(): QueuedEffect[] {
    buffer.flush();
    return all.all();
  }

  return {
    /** In the order they were queued. */
    pending,
    isEmpty(): boolean {
      buffer.flush();
      return first.get() === undefined;
    },
    change,

    /** Makes these the operation's effects. One that is already queued keeps its place. */
    set(operation: string, effects: readonly QueuedEffect["effect"][]): void {
      buffer.flush();
      const stale = new Set(keysOf.all({ operation }).map(({ key }) => key));
      change(operation, {
        added: effects.filter(({ key }) => !stale.delete(key)),
        removed: [...stale],
      });
    },

    /** Tells what changes in the outbox. It reads the table only after another process has written. */
    follow() {
      const follower: { changes: OutboxChanges | undefined } = { changes: undefined };
      let seenVersion: unknown;
      followers.add(follower);
      return {
        /** The changes since the last call. `known` has the keys that the caller holds. */
        next(known: Iterable<string>): OutboxChanges {
          const version = dataVersion().get();
          let changes = version === seenVersion ? follower.changes : undefined;
          if (!changes) {
            changes = new Map([...known].map((key) => [key, null]));
            for (const queued of pending()) changes.set(queued.effect.key, queued);
          }
          follower.changes = new Map();
          seenVersion = version;
          return changes;
        },
        close: (): void => void followers.delete(follower),
      };
    },
  };
}
