import type { ServerResponse } from "node:http";
import type { Workspace, WorkspaceEvent } from "@troupe/engine";

/** Says what to read again. A `pulse` says only that the connection stands. */
export interface Change {
  kind: WorkspaceEvent["kind"] | "pulse";
  root?: string;
}

const PULSE_MS = 5_000;

/** Writes a line of JSON for each change, until the page goes away. */
export async function streamChanges(workspace: Workspace, response: ServerResponse): Promise<void> {
  const gone = new AbortController();
  response.on("close", () => gone.abort());
  // Taken before the page hears anything, so whatever it reads next misses no change.
  const events = workspace.events({ signal: gone.signal });
  const write = (change: Change) => response.write(`${JSON.stringify(change)}\n`);
  response.writeHead(200, { "Content-Type": "application/x-ndjson" }).flushHeaders();
  const pulse = setInterval(() => write({ kind: "pulse" }), PULSE_MS);
  try {
    for await (const event of events) write({ kind: event.kind, root: rootOf(event) });
  } finally {
    clearInterval(pulse);
    response.end();
  }
}

function rootOf(event: WorkspaceEvent): string | undefined {
  if (event.kind === "operation") return event.operation.root;
  return "root" in event ? event.root : undefined;
}
