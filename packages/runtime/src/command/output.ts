import type { Readable } from "node:stream";
import { toolTexts } from "@troupe/composer";
import type { TextFilter } from "@troupe/core";

const KEPT_AT_START = 100_000;
const KEPT_AT_END = 15_000;

/** A program's output, in bounded memory. The head is passed on as it arrives, and the tail once the program ends. */
export class Output {
  readonly #filters: TextFilter[];
  #head = "";
  #room = KEPT_AT_START;
  #beyond = 0;
  /** The tail of the output. */
  end = "";

  /** Each stream has its own filter, since one stream may write in the middle of a word from the other. */
  constructor(streams: readonly Readable[], filter: () => TextFilter) {
    this.#filters = streams.map((stream) => {
      const own = filter();
      stream.setEncoding("utf8").on("data", (text) => this.#add(own.add(text)));
      return own;
    });
  }

  #add(text: string): void {
    const kept = text.slice(0, this.#room);
    this.#head += kept;
    this.#room -= kept.length;
    this.#beyond += text.length - kept.length;
    this.end = (this.end + text).slice(-KEPT_AT_END);
  }

  /** The whole lines that have come since the last call. */
  takeLines(): string {
    const lines = this.#head.slice(0, this.#head.lastIndexOf("\n") + 1);
    this.#head = this.#head.slice(lines.length);
    return lines;
  }

  takeRest(): string {
    for (const filter of this.#filters) this.#add(filter.end());
    const excess = this.#beyond - KEPT_AT_END;
    const gap = excess > 0 ? toolTexts.bash.middleCut(excess) : "";
    return this.#head + gap + (this.#beyond > 0 ? this.end.slice(-this.#beyond) : "");
  }
}
