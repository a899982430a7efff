import { sha256 } from "@troupe/core";
import { eq, sql } from "drizzle-orm";
import { type Database, param, params, reader, writer } from "../sqlite/statements.js";
import type { Transactions } from "../sqlite/transactions.js";
import { blobs } from "./schema.js";

export type Blobs = ReturnType<typeof blobTable>;

/** How many hashes are cached. A host stores the same few prompts again and again. */
const REMEMBERED = 1000;
const LONGEST_REMEMBERED = 16_000;

export function blobTable(db: Database, transactions: Transactions) {
  /** The hashes of texts that are known to be stored. */
  const known = new Map<string, string>();
  transactions.onUndo(() => known.clear());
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
  /** Stores the content unless its hash is there already, in which case `content` is not called. */
  function keep(hash: string, content: () => string): void {
    if (!hashes.get({ hash })) insert({ hash, content: content() });
  }

  return {
    keep,
    /** Stores the content unless it is there already, and gives its hash. */
    put(content: string): string {
      const remembered = content.length <= LONGEST_REMEMBERED && known.get(content);
      if (remembered) return remembered;
      const hash = sha256(content);
      keep(hash, () => content);
      if (known.size >= REMEMBERED) known.clear();
      if (content.length <= LONGEST_REMEMBERED) known.set(content, hash);
      return hash;
    },
    /** The hashes of the JSON objects that hold this text. It reads every blob. */
    objectsHolding: (text: string): string[] =>
      db
        .select({ hash: blobs.hash })
        .from(blobs)
        .where(sql`content GLOB '{*' AND instr(content, ${text}) AND json_valid(content)`)
        .all()
        .map(({ hash }) => hash),
    has: (hash: string): boolean => hashes.get({ hash }) !== undefined,
    get(hash: string): string {
      const row = contents.get({ hash });
      if (!row) throw new Error(`${hash} is not stored`);
      return row.value;
    },
  };
}
