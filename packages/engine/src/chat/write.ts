import { type Command, type Decision, type Message, threadOf } from "@troupe/coordinator";
import { TroupeError } from "@troupe/core";
import type { Receipt, ReplyRequest, Resumed, SendRequest } from "../api/chat.js";
import { catalogueOf, currentCatalogue } from "../team/read.js";
import type { Call } from "../workspace/call.js";
import { type Caller, partyOf } from "../workspace/caller.js";
import { dispatch, prepareOpening } from "../workspace/dispatch.js";
import type { Site } from "../workspace/site.js";
import { findThread } from "./find.js";
import { checkMayWait } from "./wait.js";

export async function send(call: Call, request: SendRequest): Promise<Receipt> {
  const { site, caller } = call;
  const { to, body, refs = {}, willWait } = request;
  if (willWait) checkMayWait(caller);
  if (caller.kind === "session") {
    const from = partyOf(caller, catalogueOf(site, caller.operation));
    return receiptOf(dispatch(site, caller.operation, { type: "send", from, to, body, refs }));
  }
  const catalogue = await currentCatalogue(site);
  const command: Command = { type: "send", from: partyOf(caller, catalogue), to, body, refs };
  const open = prepareOpening(site, command, catalogue);
  await requireCredentials(call);
  return receiptOf(open());
}

export async function reply(call: Call, request: ReplyRequest): Promise<Receipt> {
  const { site, caller, host } = call;
  if (request.willWait) checkMayWait(caller);
  if (caller.kind === "person") await host.handOverCredentials();
  return postReply(site, caller, request);
}

/** The reply itself. The host calls this too, for a persona whose shell line is one `nxc reply`. */
export function postReply(site: Site, caller: Caller, request: ReplyRequest): Receipt {
  const { thread, body, escalate = false } = request;
  const operation = operationMeant(site, caller, thread);
  const from = partyOf(caller, catalogueOf(site, operation));
  return receiptOf(dispatch(site, operation, { type: "reply", from, thread, body, escalate }));
}

export async function resume(call: Call, request: { thread: string }): Promise<Resumed> {
  const { site, caller } = call;
  const operation = operationMeant(site, caller, request.thread);
  const from = partyOf(caller, catalogueOf(site, operation));
  if (caller.kind === "person") await requireCredentials(call);
  const { facts, warnings } = dispatch(site, operation, { type: "resume", from });
  const sessions = facts.flatMap((fact) => (fact.type === "turn-queued" ? [fact.session] : []));
  return { thread_id: operation, sessions, warnings };
}

function operationMeant(site: Site, caller: Caller, thread: string | undefined): string {
  if (thread === undefined) {
    if (caller.kind === "session") return caller.operation;
    throw new TroupeError(
      "validation",
      "thread_required",
      "Name the thread with --thread. `nxc status` shows the open ones.",
    );
  }
  const operation = findThread(site, thread).state.operation.id;
  if (caller.kind === "person" || caller.operation === operation) return operation;
  throw new TroupeError(
    "refused",
    "not_your_thread",
    `Thread ${thread} belongs to another operation than yours.`,
  );
}

async function requireCredentials({ host }: Call): Promise<void> {
  if (await host.handOverCredentials()) return;
  throw new TroupeError(
    "refused",
    "no_credentials",
    "No model can be reached without a key, so nothing was stored. Set ANTHROPIC_API_KEY and try again.",
  );
}

function receiptOf({ state, message, warnings }: Decision): Receipt {
  const { id, kind, thread: thread_id } = message as Message;
  const { to, opener, session } = threadOf(state, thread_id);
  const receiver = kind === "request" ? to : opener.name;
  return { thread_id, message_id: id, to: receiver, target: "persona", session, warnings };
}
