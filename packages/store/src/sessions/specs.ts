import { eq } from "drizzle-orm";
import type { Blobs } from "../log/blobs.js";
import { type Database, inserter, param, params, reader } from "../sqlite/statements.js";
import type { Transactions } from "../sqlite/transactions.js";
import { specs } from "./schema.js";

export interface WithPrompt {
  system: { layers: string };
}

/** What each session was started with, and the token that proves its identity. */
export function specTable<Spec extends WithPrompt>(
  db: Database,
  transactions: Transactions,
  blobs: Blobs,
) {
  const by = (column: typeof specs.session | typeof specs.token) =>
    reader(db, () =>
      db
        .select()
        .from(specs)
        .where(eq(column, param("value"))),
    );
  const bySession = by(specs.session);
  const byToken = by(specs.token);
  const insert = inserter(db, () => db.insert(specs).values(params("session", "token", "spec")));
  const buffer = transactions.buffer<typeof specs.$inferSelect>(insert);
  const notes = transactions.notes<Set<string>>();
  /** The sessions whose rows may be in the buffer. Reading any other session needs no flush. */
  const waiting = () =>
    notes.once("", () => {
      buffer.flush();
      return new Set<string>();
    });

  /** A persona's sessions mostly have the same layers, which are stored once under their hash. */
  const withLayers = (spec: Spec, change: (layers: string) => string): Spec => ({
    ...spec,
    system: { ...spec.system, layers: change(spec.system.layers) },
  });

  return {
    add(session: string, token: string, spec: Spec): void {
      waiting().add(session);
      buffer.add({ session, token, spec: withLayers(spec, blobs.put) });
    },
    replace(session: string, spec: Spec): void {
      buffer.flush();
      const row = { spec: withLayers(spec, blobs.put) };
      db.update(specs).set(row).where(eq(specs.session, session)).run();
    },
    get(session: string): { token: string; spec: Spec } | undefined {
      if (waiting().has(session)) buffer.flush();
      const row = bySession.get({ value: session });
      return row && { token: row.token, spec: withLayers(row.spec as Spec, blobs.get) };
    },
    sessionOf(token: string): string | undefined {
      buffer.flush();
      return byToken.get({ value: token })?.session;
    },
  };
}
