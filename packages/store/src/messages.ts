import type { Message } from "@troupe/coordinator";
import { eq } from "drizzle-orm";
import type { Database } from "./database.js";
import { lazily, param, params } from "./prepared.js";
import { messages } from "./schema.js";

export interface StoredMessage extends Message {
  at: number;
}

export function messageTable(db: Database) {
  const insert = lazily(() =>
    db
      .insert(messages)
      .values(params("id", "thread", "from", "kind", "substituted", "at", "body"))
      .prepare(),
  );
  const byId = lazily(() =>
    db
      .select()
      .from(messages)
      .where(eq(messages.id, param("id")))
      .prepare(),
  );
  return {
    add(message: StoredMessage): void {
      insert().run({ ...message });
    },
    get(id: string): StoredMessage {
      const message = byId().get({ id });
      if (!message) throw new Error(`Message ${id} is not stored`);
      return message;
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
