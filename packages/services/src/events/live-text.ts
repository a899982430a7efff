import type { Secrets, TextFilter } from "@troupe/core";
import type { Storage } from "@troupe/workspace";

interface Speaker {
  root: string;
  session: string;
}

/** What a model says in one response. It is masked only when somebody reads it. */
export class Speech {
  #unmasked = "";
  #masked = "";
  #filter: TextFilter | undefined;
  #isWhole = false;
  hasEnded = false;

  constructor(
    readonly speaker: Speaker,
    /** The position of the transcripts when it began. */
    readonly after: number,
    readonly secrets: Secrets,
    readonly onEnd: () => void,
  ) {}

  add(text: string): void {
    this.#unmasked += text;
  }

  /** Of a response that broke off, what may be the start of a secret is never shown. */
  end(isWhole: boolean): void {
    this.#isWhole = isWhole;
    this.hasEnded = true;
    this.onEnd();
  }

  /** All so far. It only ever grows. */
  read(): string {
    if (this.#unmasked !== "") {
      this.#filter ??= this.secrets.filter();
      this.#masked += this.#filter.add(this.#unmasked);
      this.#unmasked = "";
    }
    if (this.#isWhole && this.#filter) {
      this.#masked += this.#filter.end();
      this.#filter = undefined;
    }
    return this.#masked;
  }
}

/** By session: its newest response, and how much of it one follower has been given. */
export type Heard = Map<string, { speech: Speech; offset: number }>;

/** The responses that are arriving in this process. A follower that stalls keeps one for each session. */
class LiveText {
  readonly #arriving = new Set<Speech>();
  readonly #followers = new Set<(speech: Speech) => void>();

  constructor(readonly storage: Storage) {}

  begin(speaker: Speaker, secrets: Secrets): Speech {
    const after = this.storage.store.transcripts.end();
    const speech: Speech = new Speech(speaker, after, secrets, () => this.#arriving.delete(speech));
    this.#arriving.add(speech);
    for (const hear of this.#followers) hear(speech);
    return speech;
  }

  /** Keeps `heard` up to date with current and later responses, until the returned function is called. */
  follow(heard: Heard, root: string | undefined): () => void {
    const hear = (speech: Speech) => {
      if (root === undefined || root === speech.speaker.root)
        heard.set(speech.speaker.session, { speech, offset: 0 });
    };
    for (const speech of this.#arriving) hear(speech);
    this.#followers.add(hear);
    return () => this.#followers.delete(hear);
  }
}

const all = new WeakMap<Storage, LiveText>();

export function liveTextOf(storage: Storage): LiveText {
  const live = all.get(storage) ?? new LiveText(storage);
  all.set(storage, live);
  return live;
}
