import type { Warning } from "@troupe/core";
import type { Once } from "../calls/once.js";

/** Keyed notes that sessions start with. */
export interface MemoryApi {
  /** Remembering a key again replaces its text. With no key, one is made from the text. */
  remember(
    request: { text: string; key?: string; category?: string },
    options?: Once,
  ): Promise<MemoryView>;
  /** The memories that hold every word of the text. */
  recall(text: string): Promise<{ memories: MemoryView[] }>;
  list(options?: { category?: string }): Promise<{ memories: MemoryView[] }>;
  forget(key: string, options?: Once): Promise<{ key: string }>;
  /** @internal Makes the sections of `CLAUDE.md` memories of the category `convention`, in every clone. */
  migrate(options?: { dryRun?: boolean }): Promise<MemoryMigration>;
  /** @internal The memories' section of the prime block. */
  prime(): Promise<{ text: string }>;
}

export interface MemoryView {
  key: string;
  category: string;
  text: string;
  author: string;
  updated_at: string;
}

/** @internal */
export interface MemoryMigration {
  dry_run: boolean;
  /** Whether the file needed a change. */
  changed: boolean;
  sections: { key: string; text: string }[];
  /** The keys of the stored conventions that took the place of a pointer in the file. */
  restored: string[];
  warnings: Warning[];
}
