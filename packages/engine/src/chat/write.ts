import { heldReply } from "@troupe/composer";
import {
  type Command,
  type Decision,
  interruptedSessions,
  type Message,
  parseAddress,
  threadOf,
} from "@troupe/coordinator";
import { formatDiagnostic, TroupeError, type Warning } from "@troupe/core";
import type { Team } from "@troupe/declarations";
import type { Receipt, ReplyRequest, Resumed, ResumeRequest, SendRequest } from "../api/chat.js";
import { checkRefs } from "../board/index.js";
import { sessionNeedsModel, targetNeedsModel } from "../host/runtimes.js";
import { deliver, placeFor, routeFor, routing, takeOverWith } from "../machines/chat.js";
import { frozenRule } from "../team/catalogue.js";
import { catalogueOf, soundTeam, withRules } from "../team/read.js";
import type { Call } from "../workspace/call.js";
import { type Caller, partyOf } from "../workspace/caller.js";
import { dispatch, rehearse, type Subject } from "../workspace/dispatch.js";
import type { Site } from "../workspace/site.js";
import { findThread, operationMeant } from "./find.js";
import { checkMayWait } from "./wait.js";
import { watch } from "./watch.js";

export async function send(call: Call, request: SendRequest): Promise<Receipt> {
  const { site, caller } = call;
  const { body, willWait } = request;
  if (willWait) checkMayWait(caller);
  const to = await addressee(site, request.to);
  const refs = checkRefs(site, request.refs ?? {});
  const { subject, catalogue, warnings } = await groundFor(call, to);
  const place = await placeFor(call, request.machine, catalogue.persona(to)?.machine);
  const { machine } = place;
  const from = partyOf(caller, catalogue);
  const command: Command = { type: "send", from, to, body, refs, machine };
  const needsModel = machine === undefined && targetNeedsModel(catalogue, to);
  const receipt = receiptOf(await submit(call, subject, command, { needsModel }));
  receipt.warnings.push(...place.warnings, ...(await deliver(call, receipt.thread_id, machine)));
  await awaitPreconditions(call, receipt.thread_id);
  const { id, session, state } = findThread(site, receipt.thread_id).thread;
  // A caller that goes on to wait hears of it there, as an outcome.
  if (state === "withdrawn" && !willWait) {
    const msg = `Thread ${id} has been withdrawn, so no answer will come.`;
    throw new TroupeError("refused", "withdrawn", msg);
  }
  return { ...receipt, session, warnings: [...receipt.warnings, ...warnings] };
}

async function addressee(site: Site, to: string): Promise<string> {
  const address = parseAddress(to);
  return address ? (await import("../border/address.js")).resolveAddress(site, address) : to;
}

/** A session sends within its operation. A person opens one, on the declarations as they are now. */
async function groundFor(call: Call, to: string) {
  const { site, caller } = call;
  if (caller.kind === "session") {
    const { operation } = caller;
    return { subject: operation, catalogue: catalogueOf(site, operation), warnings: [] };
  }
  const team = await soundTeam(site, to);
  const catalogue = await withRules(call, team);
  return { subject: catalogue, catalogue, warnings: warningsAtStart(team, to) };
}

/** A misspelt restriction is no restriction, and a deadline that has passed leaves no time. */
const TOLD_AT_START = ["unknown_key", "deadline_passed"];

/** What whoever starts this persona or channel must hear of its declarations. */
function warningsAtStart({ personas, channels, diagnostics }: Team, to: string): Warning[] {
  const started = new Set([to]);
  const files = new Set<string | undefined>();
  for (const name of started) {
    const channel = channels.find((channel) => channel.name === name);
    for (const member of channel?.members ?? []) started.add(member);
    files.add((channel ?? personas.find(({ handle }) => handle === name))?.declaration.file);
  }
  return diagnostics
    .filter((problem) => files.has(problem.file) && TOLD_AT_START.includes(problem.code))
    .map((problem) => ({ code: problem.code, msg: formatDiagnostic(problem) }));
}

async function awaitPreconditions(call: Call, id: string): Promise<void> {
  const isOver = () => {
    const { round, rejection } = findThread(call.site, id).thread;
    if (rejection) throw new TroupeError("refused", rejection.code, rejection.msg);
    return !(round?.phase === "checking" && round.attended);
  };
  if (isOver()) return;
  for await (const _ of watch(call)) if (isOver()) return;
}

export async function reply(call: Call, request: ReplyRequest): Promise<Receipt> {
  if (request.willWait) checkMayWait(call.caller);
  const { site } = call;
  const { by, machine, warnings } = await routeFor(call, request);
  const { operation, command: written } = replyCommand(site, call.caller, request);
  const command = { ...written, machine };
  let receipt: Receipt;
  if (by === "order") receipt = await (await routing()).orderReply(site, operation, command);
  else if (by === "take-over") receipt = receiptOf(await takeOverWith(call, operation, command));
  else receipt = receiptOf(unlessHeld(site, await submit(call, operation, command, {})));
  if (by === "dispatch") warnings.push(...(await deliver(call, operation, machine)));
  return { ...receipt, warnings: [...receipt.warnings, ...warnings] };
}

/** For the host, which carries out a persona's `nxc reply` itself. */
export function postReply(site: Site, caller: Caller, request: ReplyRequest): Receipt {
  const { operation, command } = replyCommand(site, caller, request);
  return receiptOf(unlessHeld(site, dispatch(site, operation, command)));
}

/** The same for a session's commission of a persona of this workspace, which waits for nothing. */
export function postSend(site: Site, caller: Caller, request: SendRequest): Receipt {
  const { to, body } = request;
  const operation = operationMeant(site, caller, undefined);
  const from = partyOf(caller, catalogueOf(site, operation));
  const refs = checkRefs(site, request.refs ?? {});
  return receiptOf(dispatch(site, operation, { type: "send", from, to, body, refs }));
}

/** That a guard held a reply is on record by now. Its writer is refused, with the rules' text. */
function unlessHeld(site: Site, decision: Decision): Decision {
  if (decision.message) return decision;
  const catalogue = catalogueOf(site, decision.state.operation.id);
  const rules = decision.facts.flatMap((fact) =>
    fact.type === "rule-due" ? [frozenRule(catalogue, fact.subject)] : [],
  );
  throw new TroupeError("refused", "reply_held", heldReply(rules));
}

function replyCommand(site: Site, caller: Caller, request: ReplyRequest) {
  const { thread, body, escalate, needsRework, accept } = request;
  const given = [
    escalate && "escalate",
    needsRework && "needs-rework",
    accept && "accept",
  ] as const;
  const [flag, other] = given.flatMap((name) => name || []);
  if (other) {
    const msg = `A reply takes --${flag} or --${other}, not both.`;
    throw new TroupeError("validation", "conflicting_flags", msg);
  }
  const operation = operationMeant(site, caller, thread);
  const from = partyOf(caller, catalogueOf(site, operation));
  return { operation, command: { type: "reply", from, thread, body, flag } satisfies Command };
}

export async function resume(call: Call, request: ResumeRequest): Promise<Resumed> {
  const { site, caller } = call;
  const { by } = await routeFor(call, request);
  const operation = operationMeant(site, caller, request.thread);
  const from = partyOf(caller, catalogueOf(site, operation));
  if (by === "order") {
    const { orderAndAwait } = await import("../machines/await-order.js");
    const sessions = interruptedSessions(site.store.operations.load(operation)).map(({ id }) => id);
    const order = { type: "resume", from, budget: request.budget } as const;
    return {
      thread_id: operation,
      sessions,
      warnings: await orderAndAwait(call, operation, order),
    };
  }
  const needsModel = interruptedSessions(site.store.operations.load(operation)).some((session) =>
    sessionNeedsModel(catalogueOf(site, operation), session),
  );
  const { facts, warnings } = await submit(
    call,
    operation,
    { type: "resume", from, budget: request.budget },
    { needsModel },
  );
  const sessions = facts.flatMap((fact) => (fact.type === "turn-queued" ? [fact.session] : []));
  return { thread_id: operation, sessions, warnings };
}

/** A person's credentials reach the host before their work does, and only for a command that stands. */
async function submit(call: Call, subject: Subject, command: Command, { needsModel = false }) {
  if (call.caller.kind === "person") {
    rehearse(call.site, subject, command);
    if (!(await call.host.handOverCredentials()) && needsModel) {
      throw new TroupeError(
        "refused",
        "no_credentials",
        "No model can be reached without a key, so nothing was stored. Set ANTHROPIC_API_KEY and try again.",
      );
    }
  }
  return dispatch(call.site, subject, command);
}

function receiptOf({ state, message, warnings }: Decision): Receipt {
  const { id, kind, thread: thread_id } = message as Message;
  const { to, target, opener, session } = threadOf(state, thread_id);
  const addressed =
    kind === "request" ? { to, target } : { to: opener.name, target: "persona" as const };
  return { thread_id, message_id: id, ...addressed, session, warnings };
}
