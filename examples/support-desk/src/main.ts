import { openWorkspace, TroupeError, type WorkspaceEvent } from "@troupe/suite";
import { findOrder } from "./orders.js";

const question = process.argv[2] ?? "Where is order 1042?";

const workspace = await openWorkspace({ tools: [findOrder] });
const following = showToolCalls(workspace.events());
try {
  const { personas } = await workspace.list();
  console.log(`On duty: ${personas.map(({ handle }) => handle).join(", ")}`);

  const { thread_id } = await workspace.send({ to: "clerk", body: question });
  const { outcome, answer, cause } = await workspace.wait({ thread: thread_id });
  console.log(`${outcome}: ${answer ?? cause?.msg}`);
  if (outcome !== "answered") process.exitCode = 1;
} catch (error) {
  if (!(error instanceof TroupeError)) throw error;
  console.error(error.message);
  process.exitCode = 1;
} finally {
  // This ends the events too, and lets the process exit.
  await workspace.close();
  await following;
}

async function showToolCalls(events: AsyncIterable<WorkspaceEvent>): Promise<void> {
  for await (const event of events) {
    if (event.kind !== "transcript" || event.line.kind !== "tool_call") continue;
    console.log(`${event.line.persona} calls ${event.line.tool}`);
  }
}
