import { type Command, parseAddress } from "@troupe/coordinator";
import { formatDiagnostic, TroupeError, type Warning } from "@troupe/core";
import type { Team } from "@troupe/declarations";
import type { Receipt, SendRequest } from "../api/chat.js";
import { checkRefs } from "../board/index.js";
import { targetNeedsModel } from "../host/runtimes.js";
import { placeFor, publishHandOver } from "../machines/chat.js";
import { catalogueOf, soundTeam, withRules } from "../team/read.js";
import type { Call } from "../workspace/call.js";
import { type Caller, partyOf } from "../workspace/caller.js";
import { dispatch } from "../workspace/dispatch.js";
import type { Site } from "../workspace/site.js";
import { findThread, operationMeant } from "./find.js";
import { receiptOf, submit } from "./submit.js";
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
  receipt.warnings.push(
    ...place.warnings,
    ...(await publishHandOver(call, receipt.thread_id, machine)),
  );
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

/** For the host: a session's commission of a persona of this workspace, which waits for nothing. */
export function postSend(site: Site, caller: Caller, request: SendRequest): Receipt {
  const { to, body } = request;
  const operation = operationMeant(site, caller, undefined);
  const from = partyOf(caller, catalogueOf(site, operation));
  const refs = checkRefs(site, request.refs ?? {});
  return receiptOf(dispatch(site, operation, { type: "send", from, to, body, refs }));
}
