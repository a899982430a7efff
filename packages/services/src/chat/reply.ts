import { heldReply } from "@troupe/composer";
import { type Command, checkBody, type Decision, sessionOf } from "@troupe/coordinator";
import { TroupeError } from "@troupe/core";
import {
  actingAs,
  type Caller,
  catalogueOf,
  dispatch,
  frozenRule,
  operationMeant,
  partyOf,
  type Storage,
} from "@troupe/workspace";
import { type Keep, once } from "../calls/once.js";
import { misfitOf } from "./answer-schema.js";
import type { Receipt, ReplyRequest, Steered, SteerRequest } from "./api.js";
import type { Sender } from "./context.js";
import { editsSinceFrozen } from "./frozen-warning.js";
import { type Outcome, onceAnywhere, receiptOf, submit, withMasks } from "./submit.js";
import { checkMayWait } from "./wait.js";

export async function reply(given: Sender, request: ReplyRequest): Promise<Receipt> {
  const sender = { ...given, caller: actingAs(given.caller, request.actor) };
  return once(sender, "reply", request, (keep: Keep<Receipt>) => write(sender, request, keep));
}

async function write(sender: Sender, request: ReplyRequest, keep: Keep<Receipt>): Promise<Receipt> {
  if (request.willWait) checkMayWait(sender.caller);
  const { storage, routing } = sender;
  const misfit = await misfitOf(storage, sender.caller, request);
  if (misfit) throw misfit;
  const { by, machine, warnings } = await routing.routeFor(request);
  const { operation, command: written } = replyCommand(storage, sender.caller, request);
  const { command, warnings: ofMasks } = withMasks(sender, operation, { ...written, machine });
  warnings.push(...ofMasks);
  let receipt: Receipt;
  const onDecided = (it: Decision) => it.message && keep(receiptOf(it));
  if (by === "order") receipt = await routing.orderReply(operation, command, keep);
  else if (by === "take-over")
    receipt = receiptOf(await routing.takeOver(operation, command, onDecided));
  else {
    receipt = receiptOf(
      unlessHeld(storage, await submit(sender, operation, command, { onDecided })),
    );
  }
  if (by === "dispatch") {
    warnings.push(...(await routing.publishHandOver(operation, machine)));
    if (machine === undefined) warnings.push(...(await editsSinceFrozen(sender, operation)));
  }
  return { ...receipt, warnings: [...receipt.warnings, ...warnings] };
}

export async function steer(given: Sender, request: SteerRequest): Promise<Steered> {
  const sender = { ...given, caller: actingAs(given.caller, request.actor) };
  return onceAnywhere<Steered>(sender, "steer", request, (it) => giveWords(sender, request, it));
}

async function giveWords(
  sender: Sender,
  { thread, body, now }: SteerRequest,
  { keep, order }: Outcome<Steered>,
): Promise<Steered> {
  const { storage, caller, routing } = sender;
  const route = await routing.routeFor({ thread });
  const operation = operationMeant(storage, caller, thread);
  const from = partyOf(caller, catalogueOf(storage, operation));
  const { command, warnings } = withMasks(sender, operation, {
    type: "steer",
    from,
    thread,
    body,
    now,
  });
  warnings.push(...route.warnings);
  if (route.by === "order") {
    checkBody(body);
    return order(operation, command, { thread_id: thread, sessions: null, warnings });
  }
  // Unlike a reply, it leaves the work in the environment that it has.
  return storage.writeSoon(() => {
    const { facts, state, ...decided } = dispatch(storage, operation, command);
    const sessions = facts.flatMap((fact) =>
      fact.type === "session-steered"
        ? [{ session: fact.session, persona: sessionOf(state, fact.session).persona }]
        : [],
    );
    return keep({ thread_id: thread, sessions, warnings: [...decided.warnings, ...warnings] });
  });
}

/** For the host, which carries out a persona's `nxc reply` itself, and has masked its secrets. */
export function postReply(storage: Storage, caller: Caller, request: ReplyRequest): Receipt {
  const { operation, command } = replyCommand(storage, caller, request);
  return receiptOf(unlessHeld(storage, dispatch(storage, operation, command)));
}

/** Throws, with the rules' text, if a guard held the reply. The hold is already on record by then. */
function unlessHeld(storage: Storage, decision: Decision): Decision {
  if (decision.message) return decision;
  const catalogue = catalogueOf(storage, decision.state.operation.id);
  const rules = decision.facts.flatMap((fact) =>
    fact.type === "rule-due" ? [frozenRule(catalogue, fact.subject)] : [],
  );
  throw new TroupeError("refused", "reply_held", heldReply(rules));
}

function replyCommand(storage: Storage, caller: Caller, request: ReplyRequest) {
  const { thread, body, answers, escalate, needsRework, accept, restart } = request;
  const given = [
    escalate && "escalate",
    needsRework && "needs-rework",
    accept && "accept",
    restart && "restart",
  ] as const;
  const [flag, other] = given.flatMap((name) => name || []);
  if (other) {
    const msg = `A reply takes --${flag} or --${other}, not both.`;
    throw new TroupeError("validation", "conflicting_flags", msg);
  }
  const operation = operationMeant(storage, caller, thread);
  const from = partyOf(caller, catalogueOf(storage, operation));
  const command = { type: "reply", from, thread, body, answers, flag } satisfies Command;
  return { operation, command };
}
