import type { Author, Instance, Task } from "@troupe/workflows";
import { send } from "../chat/send.js";
import type { Call } from "../workspace/call.js";
import { type Caller, sessionCaller } from "../workspace/caller.js";

/**
 * Opens the thread, by an ordinary send, in the name of the session that started the instance or else
 * of whoever set it moving. Who happens to be reading the instance plays no part.
 */
export async function commission(
  call: Call,
  { startedBy, config }: Instance,
  mover: Author,
  { to, message }: Extract<Task, { kind: "persona" }>,
): Promise<string> {
  const sender = startedBy.kind === "session" ? startedBy : mover;
  const caller: Caller =
    sender.kind === "session"
      ? sessionCaller(call.site, sender.session)
      : { kind: "person", name: sender.name, chosen: false };
  const receipt = await send({ ...call, caller, options: { config } }, { to, body: message });
  return receipt.thread_id;
}
