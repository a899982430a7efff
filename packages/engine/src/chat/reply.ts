import { heldReply } from "@troupe/composer";
import type { Command, Decision } from "@troupe/coordinator";
import { TroupeError } from "@troupe/core";
import type { Receipt, ReplyRequest } from "../api/chat.js";
import { publishHandOver, routeFor, routing, takeOverWith } from "../machines/chat.js";
import { frozenRule } from "../team/catalogue.js";
import { catalogueOf } from "../team/read.js";
import type { Call } from "../workspace/call.js";
import { type Caller, partyOf } from "../workspace/caller.js";
import { dispatch } from "../workspace/dispatch.js";
import type { Site } from "../workspace/site.js";
import { operationMeant } from "./find.js";
import { receiptOf, submit } from "./submit.js";
import { checkMayWait } from "./wait.js";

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
  if (by === "dispatch") warnings.push(...(await publishHandOver(call, operation, machine)));
  return { ...receipt, warnings: [...receipt.warnings, ...warnings] };
}

/** For the host, which carries out a persona's `nxc reply` itself. */
export function postReply(site: Site, caller: Caller, request: ReplyRequest): Receipt {
  const { operation, command } = replyCommand(site, caller, request);
  return receiptOf(unlessHeld(site, dispatch(site, operation, command)));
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
