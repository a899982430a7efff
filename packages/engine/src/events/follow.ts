import type { Fact } from "@troupe/coordinator";
import type { WorkspaceEvent } from "../api/events.js";
import type { Obstacle } from "../chat/activity.js";
import { linesOf } from "../chat/transcript.js";
import { messageView, operationView } from "../chat/views.js";
import { watch } from "../chat/watch.js";
import type { Call } from "../workspace/call.js";
import { explainFailure } from "../workspace/failures.js";
import type { Site } from "../workspace/site.js";

/** How far the log and the transcripts have been read. */
interface Position {
  log: number;
  transcripts: number;
}

export function positionNow({ store }: Site): Position {
  return store.read(() => ({ log: store.log.end(), transcripts: store.transcripts.end() }));
}

export async function* follow(
  call: Call,
  start: Position,
  signal: AbortSignal,
): AsyncGenerator<WorkspaceEvent> {
  const { site } = call;
  let position = start;
  try {
    for await (const obstacle of watch(call, signal)) {
      if (signal.aborted) return;
      const events = site.store.read(() => {
        const since = position;
        position = positionNow(site);
        return eventsSince(call, since, obstacle);
      });
      yield* events;
    }
  } catch (error) {
    if (!signal.aborted) throw explainFailure(error, site.root);
  }
}

/** What was said, in order of time, and then the state that it led to. */
function eventsSince(call: Call, since: Position, obstacle: Obstacle): WorkspaceEvent[] {
  const { store } = call.site;
  const logged = store.log.after(since.log);
  const messages = logged.flatMap(({ stream: root, at, fact, untrusted }) => {
    const posted = fact as Fact;
    if (posted.type !== "message-posted") return [];
    const message = { ...messageView({ ...posted.message, at }), ...(untrusted && { untrusted }) };
    return [
      { at, event: { kind: "message", root, thread_id: posted.message.thread, message } as const },
    ];
  });
  const lines = store.transcripts.after(since.transcripts).flatMap((row) =>
    linesOf(store.operations.load(row.operation), row).map((line) => ({
      at: row.at,
      event: { kind: "transcript", root: row.operation, line } as const,
    })),
  );
  const said = [...messages, ...lines].sort((a, b) => a.at - b.at).map(({ event }) => event);
  const streams = new Set(logged.map(({ stream }) => stream));
  return [...said, ...[...streams].flatMap((stream) => changeOf(call, stream, obstacle) ?? [])];
}

function changeOf(call: Call, stream: string, obstacle: Obstacle): WorkspaceEvent | undefined {
  const { operations, instances } = call.site.store;
  if (stream === "board" || stream === "memory") return { kind: stream };
  if (operations.ofThread(stream) === stream) {
    return { kind: "operation", operation: operationView(call, operations.load(stream), obstacle) };
  }
  return instances.get(stream) && { kind: "workflow", id: stream };
}
