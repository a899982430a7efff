import type { Masker, Secrets } from "@troupe/core";
import type { Block, Media, ModelResponse, StoredMedia } from "@troupe/models";
import type { TranscriptEntry } from "@troupe/runtime";
import { storedForm } from "@troupe/runtime/media";
import { dispatch } from "@troupe/workspace";
import { withDueRules } from "./guards.js";
import type { SessionRef } from "./session.js";

/**
 * Stores what one turn does, in order, through the commits that all turns share. Once a write has
 * failed, every later one fails too, so a transcript never has a gap. Secrets are masked in every entry.
 */
export class TurnWriter {
  failure: { error: unknown } | undefined;
  hasResponded = false;
  hasEnded = false;
  /** Whether the turn has opened its shell or an MCP server. If so, it ends only after they have closed. */
  mayHaveProcesses = false;
  #last: Promise<void> = Promise.resolve();
  #waiting = 0;
  #isWriting = false;
  constructor(
    readonly ref: SessionRef,
    readonly secrets: Secrets,
    /** For queued work: ends the turn in that commit, unless something has to be cleared up first. */
    readonly end: () => void,
  ) {}

  /** Does the work in the next commit, after all that this turn has queued. */
  queue<T>(work: () => T): Promise<T> {
    this.#waiting += 1;
    const done = this.ref.storage.writeSoon(() => this.#now(work));
    this.#last = done.then(
      () => this.#settle(),
      (error) => this.#settle({ error }),
    );
    return done;
  }

  /** Work that was queued may call this, and the entry is then part of that work. */
  append(given: TranscriptEntry): void {
    const entry = masked(given, this.secrets.current());
    this.hasResponded ||= entry.kind === "response";
    if (this.#isWriting) storeEntry(this.ref, entry);
    else void this.queue(() => storeEntry(this.ref, entry));
  }

  keep(file: Media): StoredMedia {
    const { storage, operation } = this.ref;
    const stored = storedForm(file);
    void this.queue(() => storage.store.media.add({ operation }, stored, file.data));
    return stored;
  }

  /** For queued work: stores a response that cost nothing, and that no limit has to count. */
  appendUncounted(given: ModelResponse): void {
    const entry = masked(given, this.secrets.current());
    const { storage, operation, session } = this.ref;
    this.hasResponded = true;
    storage.store.transcripts.append({ operation, session, entry, at: storage.clock.now() });
  }

  /** Resolves when all that was queued has been committed or has failed. */
  settled(): Promise<void> {
    return this.#last;
  }

  async saved(): Promise<void> {
    await this.#last;
    this.#throwFailure();
    this.ref.storage.checkInPlace();
  }

  /** Like `saved`, for a caller that cannot await. It costs an extra commit. */
  saveNow(): void {
    if (this.#waiting > 0) this.ref.storage.commitNow();
    this.#throwFailure();
  }

  #now<T>(work: () => T): T {
    this.#throwFailure();
    this.#isWriting = true;
    try {
      return work();
    } catch (error) {
      this.failure = { error };
      throw error;
    } finally {
      this.#isWriting = false;
    }
  }

  #settle(failure?: { error: unknown }): void {
    this.#waiting -= 1;
    this.failure ??= failure;
  }

  #throwFailure(): void {
    if (this.failure) throw this.failure.error;
  }
}

function masked(entry: TranscriptEntry, masker: Masker): TranscriptEntry {
  if (masker.secrets.length === 0) return entry;
  if ("text" in entry) return { ...entry, text: masker.mask(entry.text) };
  if (entry.kind !== "response") return entry;
  return { ...entry, blocks: entry.blocks.map((block) => maskedBlock(block, masker)) };
}

/** Thinking is signed, and its provider refuses it if it comes back changed. */
function maskedBlock(block: Block, { maskFields }: Masker): Block {
  if (block.type === "text") return maskFields(block, ["text"]);
  return block.type === "tool_call" ? maskFields(block, ["input"]) : block;
}

/** An entry is stored in one commit with the rules that it hands over and the usage that it cost. */
function storeEntry(ref: SessionRef, given: TranscriptEntry): void {
  const { storage, operation, session } = ref;
  const entry = given.kind === "result" ? withDueRules(ref, given) : given;
  storage.store.transcripts.append({ operation, session, entry, at: storage.clock.now() });
  if (!("usage" in entry)) return;
  const { model, usage } = entry;
  const broken = entry.kind === "discarded" && entry.reason === "broken_stream";
  dispatch(storage, operation, {
    type: "record-usage",
    session,
    model,
    usage,
    ...(broken && { broken }),
    ...("reported" in entry && { reported: entry.reported }),
  });
  if (entry.kind === "compaction")
    dispatch(storage, operation, { type: "record-compaction", session });
}
