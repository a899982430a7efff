import { setImmediate as nextTurn } from "node:timers/promises";
import { type Fact, sessionOf } from "@troupe/coordinator";
import { explainFailure, type Obstacle } from "@troupe/workspace";
import type { Viewer } from "../chat/context.js";
import { linesOf } from "../chat/transcript.js";
import { messageForPeople, operationView } from "../chat/views.js";
import { watch } from "../chat/watch.js";
import type { EventBody, WorkspaceEvent } from "./api.js";
import { type Cursor, cursorNow, cursorText } from "./cursor.js";
import { type Heard, liveTextOf } from "./live-text.js";

const PAGE = 200;

interface Following {
  root: string | undefined;
  start: Cursor;
  text: boolean | undefined;
  signal: AbortSignal;
}

export async function* follow(
  viewer: Viewer,
  { root, start, text, signal }: Following,
): AsyncGenerator<WorkspaceEvent> {
  const { storage } = viewer;
  const follower = new Follower(viewer, root, start);
  const stopHearing = text ? liveTextOf(storage).follow(follower.heard, root) : undefined;
  try {
    for await (const obstacle of watch(viewer, signal)) {
      if (signal.aborted) return;
      for await (const event of follower.news(obstacle)) {
        if (signal.aborted) return;
        yield event;
      }
    }
  } catch (error) {
    if (!signal.aborted) throw explainFailure(error, storage.files);
  } finally {
    stopHearing?.();
  }
}

/** A message or a transcript line, and the cursor's position once it has been yielded. */
interface Said {
  at: number;
  event: EventBody;
  moved: Partial<Cursor>;
  /** For a line, the position of its entry. */
  entry?: number;
}

/** Each event's cursor points just past it, so a follower that starts there gets exactly the events after it. */
class Follower {
  readonly heard: Heard = new Map();
  #cursor: Cursor;

  constructor(
    readonly viewer: Viewer,
    readonly root: string | undefined,
    start: Cursor,
  ) {
    this.#cursor = start;
  }

  /** What was said, in order of time, and then the state that it led to. */
  async *news(obstacle: Obstacle): AsyncGenerator<WorkspaceEvent> {
    const end = cursorNow(this.viewer.storage.store);
    const changed = new Map<string, number>();
    for await (const said of inOrder(this.#messages(end, changed), this.#lines(end))) {
      if (said.entry) yield* this.#text(said.entry - 1);
      yield this.#tell(said.event, said.moved);
    }
    this.#cursor = { ...end, changes: this.#cursor.changes };
    for (const [stream, changes] of [...changed].sort(([, a], [, b]) => a - b)) {
      const event = this.viewer.storage.store.read(() => this.#changeOf(stream, end, obstacle));
      if (event) yield this.#tell(event, { changes });
    }
    this.#cursor = end;
    yield* this.#text(end.entries);
  }

  #tell(event: EventBody, moved?: Partial<Cursor>): WorkspaceEvent {
    this.#cursor = { ...this.#cursor, ...moved };
    return { ...event, cursor: cursorText(this.#cursor) };
  }

  /** It notes in `changed` where each stream has its newest event. */
  async *#messages(end: Cursor, changed: Map<string, number>): AsyncGenerator<Said> {
    const { changes, messages } = this.#cursor;
    const page = (after: number) =>
      this.viewer.storage.store.log.page(after, end.messages, PAGE, this.root);
    for await (const { seq, stream: root, at, fact, untrusted } of paged(
      changes,
      end.messages,
      page,
    )) {
      changed.set(root, seq);
      const posted = fact as Fact;
      if (posted.type !== "message-posted" || seq <= messages) continue;
      const message = {
        ...messageForPeople({ ...posted.message, at }),
        ...(untrusted && { untrusted }),
      };
      const event = { kind: "message", root, thread_id: posted.message.thread, message } as const;
      yield { at, event, moved: { messages: seq } };
    }
  }

  async *#lines(end: Cursor): AsyncGenerator<Said> {
    const { store } = this.viewer.storage;
    const start = this.#cursor;
    const page = (after: number) => store.transcripts.page(after, end.entries, PAGE, this.root);
    for await (const row of paged(start.entries, end.entries, page)) {
      const { seq, at, operation: root } = row;
      const lines = linesOf(store.operations.load(root), row);
      const told = seq === start.entries + 1 ? start.lines : 0;
      for (const [index, line] of lines.entries()) {
        const isLast = index === lines.length - 1;
        const moved = isLast ? { entries: seq, lines: 0 } : { entries: seq - 1, lines: index + 1 };
        if (index >= told)
          yield { at, event: { kind: "transcript", root, line }, moved, entry: seq };
      }
    }
  }

  /** What is new of the responses that began no later than this position of the transcripts. */
  *#text(upTo: number): Generator<WorkspaceEvent> {
    for (const [session, heard] of this.heard) {
      const { speech, offset } = heard;
      if (speech.after > upTo) continue;
      if (speech.hasEnded) this.heard.delete(session);
      const text = speech.read().slice(offset);
      if (text === "") continue;
      heard.offset += text.length;
      const { root } = speech.speaker;
      const { persona } = sessionOf(this.viewer.storage.store.operations.load(root), session);
      yield this.#tell({ kind: "text", root, session, persona, offset, text });
    }
  }

  #changeOf(stream: string, end: Cursor, obstacle: Obstacle): EventBody | undefined {
    const { operations, instances, log } = this.viewer.storage.store;
    if (stream === "board" || stream === "memory") return { kind: stream };
    if (operations.ofThread(stream) !== stream)
      return instances.get(stream) && { kind: "workflow", id: stream };
    // A state is never yielded before the messages that led to it, so this one waits for the next call of `news`.
    if (log.page(end.messages, log.end(), 1, stream).length > 0) return undefined;
    return {
      kind: "operation",
      operation: operationView(this.viewer, operations.load(stream), obstacle),
    };
  }
}

/** A long history is never in memory as a whole, and does not keep the process from other work. */
async function* paged<Row extends { seq: number }>(
  from: number,
  upTo: number,
  page: (after: number) => Row[],
): AsyncGenerator<Row> {
  for (let after = from; after < upTo; ) {
    const rows = page(after);
    yield* rows;
    after = rows[PAGE - 1]?.seq ?? upTo;
    if (after < upTo) await nextTurn();
  }
}

/** Merges the two by time, and keeps the order within each. */
async function* inOrder(first: AsyncGenerator<Said>, second: AsyncGenerator<Said>) {
  let next = await second.next();
  for await (const said of first) {
    for (; !next.done && next.value.at < said.at; next = await second.next()) yield next.value;
    yield said;
  }
  if (!next.done) yield next.value;
  yield* second;
}
