import type { Message } from "@troupe/coordinator";
import { eq, sql } from "drizzle-orm";
import type { Database } from "./database.js";
import { param, params, reader, writer } from "./prepared.js";
import { messages } from "./schema.js";
import { everyWord } from "./text-query.js";

export interface StoredMessage extends Message {
  at: number;
}

const PAGE = 200;

export function messageTable(db: Database) {
  const insert = writer(db, () =>
    db
      .insert(messages)
      .values(
        params(
          "id",
          "thread",
          "from",
          "kind",
          "substituted",
          "needsRework",
          "composed",
          "at",
          "body",
        ),
      ),
  );
  const byId = reader(db, () =>
    db
      .select()
      .from(messages)
      .where(eq(messages.id, param("id"))),
  );

  /** A trigger indexes messages in batches. This takes in those since the last batch. */
  function indexRest(): void {
    if (!db.get(sql`SELECT 1 FROM unindexed_messages`)) return;
    db.run(sql`INSERT INTO messages_text (rowid, body) SELECT seq, body FROM unindexed_messages`);
  }

  return {
    indexRest,
    add(message: StoredMessage): void {
      insert({ ...message });
    },
    get(id: string): StoredMessage {
      const message = byId.get({ id });
      if (!message) throw new Error(`Message ${id} is not stored`);
      return message;
    },
    /** Those that hold every word of the text, best first. What a round composed only repeats others. */
    *search(text: string): Generator<{ id: string; excerpt: string }> {
      const query = everyWord(text);
      if (query === "") return;
      indexRest();
      for (let offset = 0; ; offset += PAGE) {
        const page = db.all<{ id: string; excerpt: string }>(sql`
          SELECT messages.id, snippet(messages_text, 0, '', '', '…', 24) AS excerpt
          FROM messages_text JOIN messages ON messages.seq = messages_text.rowid
          WHERE messages_text MATCH ${query} ORDER BY rank LIMIT ${PAGE} OFFSET ${offset}`);
        yield* page;
        if (page.length < PAGE) return;
      }
    },
    inThread(thread: string): StoredMessage[] {
      return db
        .select()
        .from(messages)
        .where(eq(messages.thread, thread))
        .orderBy(messages.seq)
        .all();
    },
  };
}
