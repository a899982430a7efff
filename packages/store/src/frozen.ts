import { eq } from "drizzle-orm";
import type { Database } from "./database.js";
import { excluded, param, params, reader, writer } from "./prepared.js";
import { blobs, lastRuns } from "./schema.js";

export function blobTable(db: Database) {
  const lookUp = (column: typeof blobs.hash | typeof blobs.content) =>
    reader(db, () =>
      db
        .select({ value: column })
        .from(blobs)
        .where(eq(blobs.hash, param("hash"))),
    );
  const hashes = lookUp(blobs.hash);
  const contents = lookUp(blobs.content);
  const insert = writer(db, () => db.insert(blobs).values(params("hash", "content")));
  return {
    /** Stores the content unless its hash is there already, in which case it is not even made. */
    keep(hash: string, content: () => string): void {
      if (!hashes.get({ hash })) insert({ hash, content: content() });
    },
    has: (hash: string): boolean => hashes.get({ hash }) !== undefined,
    get(hash: string): string {
      const row = contents.get({ hash });
      if (!row) throw new Error(`${hash} is not stored`);
      return row.value;
    },
  };
}

export function lastRunTable(db: Database) {
  const select = reader(db, () =>
    db
      .select()
      .from(lastRuns)
      .where(eq(lastRuns.persona, param("persona"))),
  );
  const upsert = writer(db, () =>
    db
      .insert(lastRuns)
      .values(params("persona", "declaration"))
      .onConflictDoUpdate({
        target: lastRuns.persona,
        set: { declaration: excluded("declaration") },
      }),
  );
  return {
    get: (persona: string): string | undefined => select.get({ persona })?.declaration,
    set(persona: string, declaration: string): void {
      upsert({ persona, declaration });
    },
  };
}
