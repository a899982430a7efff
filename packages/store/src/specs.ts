import { eq } from "drizzle-orm";
import type { Database } from "./database.js";
import { param, params, reader, writer } from "./prepared.js";
import { specs } from "./schema.js";

/** What each session was started with, and the token that proves its identity. */
export function specTable<Spec>(db: Database) {
  const by = (column: typeof specs.session | typeof specs.token) =>
    reader(db, () =>
      db
        .select()
        .from(specs)
        .where(eq(column, param("value"))),
    );
  const bySession = by(specs.session);
  const byToken = by(specs.token);
  const insert = writer(db, () => db.insert(specs).values(params("session", "token", "spec")));
  return {
    add(session: string, token: string, spec: Spec): void {
      insert({ session, token, spec });
    },
    replace(session: string, spec: Spec): void {
      db.update(specs).set({ spec }).where(eq(specs.session, session)).run();
    },
    get: (session: string) =>
      bySession.get({ value: session }) as { token: string; spec: Spec } | undefined,
    sessionOf: (token: string): string | undefined => byToken.get({ value: token })?.session,
  };
}
