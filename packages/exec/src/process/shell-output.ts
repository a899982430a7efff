import { randomUUID } from "node:crypto";
import type { TextFilter } from "@troupe/core";

const KEPT_AT_EACH_END = 15_000;
const STATUS_DIGITS = 3;

/**
 * Collects a line's output in bounded memory, up to its trailer: a NUL, `marker`, and the exit
 * code in three digits. What background processes write after the trailer is dropped.
 */
export class ShellOutput {
  readonly marker = randomUUID();
  /** Known once the trailer has arrived. */
  exitCode: number | undefined;
  /** What may be the start of the trailer. */
  #pending = "";
  #head = "";
  #tail = "";
  #dropped = 0;

  /** Output is filtered before it is truncated, since truncating first could leave half of a match unfiltered. */
  constructor(
    readonly filter?: TextFilter,
    readonly onText?: (text: string) => void,
  ) {}

  add(chunk: string): void {
    if (this.exitCode !== undefined) return;
    const trailer = `\0${this.marker}`;
    const length = trailer.length + STATUS_DIGITS;
    const text = this.#pending + chunk;
    const at = text.indexOf(trailer);
    const isOver = at !== -1 && text.length >= at + length;
    if (isOver) this.exitCode = Number(text.slice(at + trailer.length, at + length));
    const cut = at === -1 ? text.indexOf("\0", text.length - length) : at;
    const ready = cut === -1 ? text : text.slice(0, cut);
    this.#pending = isOver ? "" : text.slice(ready.length);
    this.#keep(this.filter?.add(ready) ?? ready);
  }

  /** Called once, when no more is added. */
  text(gap: (characters: number) => string): string {
    this.#keep(this.filter ? this.filter.add(this.#pending) + this.filter.end() : this.#pending);
    return this.#head + (this.#dropped > 0 ? gap(this.#dropped) : "") + this.#tail;
  }

  #keep(added: string): void {
    this.onText?.(added);
    const text = this.#tail + added;
    const excess = Math.max(0, text.length - KEPT_AT_EACH_END);
    const toHead = Math.min(excess, KEPT_AT_EACH_END - this.#head.length);
    this.#head += text.slice(0, toHead);
    this.#dropped += excess - toHead;
    this.#tail = text.slice(excess);
  }
}
