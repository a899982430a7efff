import { closeSync, openSync, writeFileSync } from "node:fs";
import { toolTexts } from "@troupe/composer";

/** In characters: what a persona is told of an output, and what its file keeps. */
const TOLD = { start: 4000, end: 12_000 };
const KEPT = { start: 1_000_000, end: 3_000_000 };

/** A command's output, which may be far larger than the disk. Its start is written at once, and its end at `close`. */
export class CheckLog {
  readonly #descriptor: number;
  readonly #told = new Ends(TOLD);
  readonly #kept = new Ends(KEPT);
  #failure: unknown;

  constructor(readonly file: string) {
    this.#descriptor = openSync(file, "w", 0o600);
  }

  add(text: string): void {
    this.#told.add(text);
    this.#write(this.#kept.add(text));
  }

  close(): void {
    this.#write(this.#kept.rest());
    closeSync(this.#descriptor);
    if (this.#failure) throw this.#failure;
  }

  get isCut(): boolean {
    return this.#kept.gap > 0;
  }

  startAndEnd(): string {
    return this.#told.start + this.#told.rest();
  }

  #write(text: string): void {
    try {
      if (text && !this.#failure) writeFileSync(this.#descriptor, text);
    } catch (error) {
      this.#failure = error;
    }
  }
}

/** The start and the end of a text that arrives in parts. No cut splits a character. */
class Ends {
  start = "";
  #end = "";
  #length = 0;

  constructor(readonly sizes: { start: number; end: number }) {}

  /** Gives the part that belongs to the start. */
  add(text: string): string {
    const head = text.slice(0, boundary(text, Math.max(0, this.sizes.start - this.#length)));
    this.start += head;
    this.#end += text.slice(head.length);
    this.#length += text.length;
    // Cutting copies the end, so it waits until that is worth it.
    if (this.#end.length > 2 * this.sizes.end) this.#end = this.#last();
    return head;
  }

  get gap(): number {
    return this.#length - this.start.length - this.#last().length;
  }

  /** All that follows the start: a note of what is left out, and the end. */
  rest(): string {
    return (this.gap > 0 ? toolTexts.bash.middleCut(this.gap) : "") + this.#last();
  }

  #last(): string {
    return this.#end.slice(boundary(this.#end, Math.max(0, this.#end.length - this.sizes.end)));
  }
}

const boundary = (text: string, at: number) =>
  (text.codePointAt(at - 1) ?? 0) > 0xffff ? at + 1 : at;
