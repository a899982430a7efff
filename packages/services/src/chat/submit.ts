import {
  type Command,
  type Decision,
  type Message,
  type Order,
  threadOf,
} from "@troupe/coordinator";
import { masksIn, TroupeError, type Warning } from "@troupe/core";
import type { HandedEnvironment, Store } from "@troupe/workspace";
import {
  catalogueOf,
  chooseEnvironment,
  dispatch,
  operationChange,
  rehearse,
  type Subject,
} from "@troupe/workspace";
import { maskerOf } from "../calls/callers.js";
import { type Keep, type Once, once } from "../calls/once.js";
import type { Receipt } from "./api.js";
import type { Sender } from "./context.js";

interface Options {
  needsModel?: boolean;
  /** Runs in the command's transaction. */
  onDecided?(decision: Decision): void;
  /** Stores the message's attachments, in its commit. */
  attach?(store: Store, owner: { operation: string; thread: string }): void;
}

/**
 * A person's credentials and environment reach the host before their work does, and only for a command that will be
 * accepted. The operation runs in that environment from then on.
 */
export async function submit(
  sender: Sender,
  subject: Subject,
  given: Command,
  { needsModel = false, attach, onDecided }: Options,
) {
  const { storage, caller } = sender;
  const { command, warnings } = withMasks(sender, subject, given);
  let environment: HandedEnvironment | undefined;
  if (caller.kind === "person") {
    const mayLeaveTrace = !storage.hasDatabase || sender.host.bringsKey;
    if (mayLeaveTrace || needsModel) rehearse(storage, operationChange(storage, subject, command));
    environment = await supply(sender, needsModel);
  }
  return storage.writeSoon(() => {
    const decision = dispatch(storage, subject, command);
    if (environment) chooseEnvironment(storage, decision.state.operation.id, environment);
    const { state, message } = decision;
    if (message) attach?.(storage.store, { operation: state.operation.id, thread: message.thread });
    decision.warnings.push(...warnings);
    onDecided?.(decision);
    return decision;
  });
}

/** The two ways to store a command: carried out here, or left as an order for another machine. */
export interface Outcome<Result> {
  keep: Keep<Result>;
  /** Leaves the command for the machine that runs the chat. */
  order(operation: string, command: Order, result: Result): Promise<Result>;
}

/** Like `once`, for a chat that may run on another machine. A repeat also waits for that machine's response. */
export async function onceAnywhere<Result extends { warnings: Warning[] }>(
  sender: Sender,
  method: string,
  request: Once,
  carryOut: (outcome: Outcome<Result>) => Promise<Result>,
): Promise<Result> {
  const { routing } = sender;
  type Kept = Result & { order?: [operation: string, id: string] };
  const { order, ...result } = await once<Kept>(sender, method, request, (keep) =>
    carryOut({
      keep,
      order: (operation, command, result) =>
        routing.order(operation, command, (id) => keep({ ...result, order: [operation, id] })),
    }),
  );
  if (order) result.warnings.push(...(await routing.awaitOrder(...order)));
  return result as Kept;
}

/** Masks the secrets in a message, and tells its writer so. */
export function withMasks<Given extends Command>(sender: Sender, subject: Subject, given: Given) {
  const warnings: Warning[] = [];
  if (given.type !== "send" && given.type !== "reply" && given.type !== "steer")
    return { command: given, warnings };
  const { settings } = typeof subject === "string" ? catalogueOf(sender.storage, subject) : subject;
  const written = { body: given.body, ...("refs" in given && { refs: given.refs }) };
  const masked = maskerOf(sender, settings).maskAll(written);
  if (masked !== written) {
    const masks = [...new Set(masksIn(JSON.stringify(masked)))].join(", ");
    const msg = `The message held a secret. It is stored and delivered with ${masks} in its place.`;
    warnings.push({ code: "secret_masked", msg });
  }
  return { command: masked === written ? given : { ...given, ...masked }, warnings };
}

export async function supply(
  { host }: Sender,
  needsModel: boolean,
): Promise<HandedEnvironment | undefined> {
  const environment = host.bringEnvironment();
  if (!(await host.handOverCredentials()) && needsModel) throw noCredentials();
  return environment;
}

function noCredentials(): TroupeError {
  const msg =
    "No model can be reached without a key, so nothing was stored. Set ANTHROPIC_API_KEY and try again, or choose another server with `nxs init --base-url URL --model ID`.";
  return new TroupeError("refused", "no_credentials", msg);
}

export function receiptOf({ state, message, warnings }: Decision): Receipt {
  const { id, kind, thread: thread_id } = message as Message;
  const { to, target, opener, session } = threadOf(state, thread_id);
  const addressed =
    kind === "request" ? { to, target } : { to: opener.name, target: "persona" as const };
  return { thread_id, message_id: id, ...addressed, session, warnings };
}
