import type { ServerResponse } from "node:http";
import type { Workspace, WorkspaceEvent } from "@troupe/engine";

/** Tells the page what to read again. A `heartbeat` only shows that the connection is alive. */
export interface Change {
  kind: WorkspaceEvent["kind"] | "heartbeat";
  root?: string;
  /** The operation has ended without succeeding. */
  failed?: true;
}

const HEARTBEAT_MS = 5_000;

/** Writes a line of JSON for each change, until the page goes away. */
export async function streamChanges(workspace: Workspace, response: ServerResponse): Promise<void> {
  const gone = new AbortController();
  response.on("close", () => gone.abort());
  // Subscribes before the headers are sent, so no change is lost between them and the next read.
  const events = workspace.events({ signal: gone.signal });
  const write = (change: Change) => response.write(`${JSON.stringify(change)}\n`);
  response.writeHead(200, { "Content-Type": "application/x-ndjson" }).flushHeaders();
  const heartbeat = setInterval(() => write({ kind: "heartbeat" }), HEARTBEAT_MS);
  try {
    for await (const event of events) write(changeOf(event));
  } finally {
    clearInterval(heartbeat);
    response.end();
  }
}

function changeOf(event: WorkspaceEvent): Change {
  const { kind } = event;
  if (kind !== "operation") return { kind, root: "root" in event ? event.root : undefined };
  const { root, open, result } = event.operation;
  return open || result === "succeeded" ? { kind, root } : { kind, root, failed: true };
}
