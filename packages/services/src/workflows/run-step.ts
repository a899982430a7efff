import { errorMessage, pause } from "@troupe/core";
import type { Reliability } from "@troupe/declarations";
import type { Call, ChildCall, Report, Values } from "@troupe/workflows";
import { type Caller, sessionCaller } from "@troupe/workspace";
import { send } from "../chat/send.js";
import { type Attempt, Fault } from "./attempt.js";
import { runProgram } from "./programs.js";

type PersonaCall = Extract<Call, { kind: "persona" }>;

/** Runs a step that needs a process, as often as its `reliability` allows. The last failure is thrown. */
export async function runStep(attempt: Attempt, onRetry: (why: string) => void): Promise<Report> {
  const { who, step, signal } = attempt;
  const { call } = step;
  if (call.kind === "workflow") throw new Error("A child needs no process");
  if (call.kind === "persona") return { thread: await commission(attempt, call) };
  const { reliability } = call;
  for (let made = 1; ; made++) {
    signal.throwIfAborted();
    try {
      return { output: await callOnce(attempt, call) };
    } catch (error) {
      const mayPass =
        error instanceof Fault && error.kind && reliability?.retryOn.includes(error.kind);
      if (!reliability || !mayPass || made >= reliability.maxAttempts || signal.aborted)
        throw error;
      onRetry(errorMessage(error));
      await pause(who.storage.clock, delayAfter(made, reliability), signal);
    }
  }
}

async function callOnce(
  attempt: Attempt,
  call: Exclude<Call, ChildCall | PersonaCall>,
): Promise<Values> {
  if (call.kind === "mcp") return (await import("./tools.js")).callTool(attempt, call);
  if (call.kind === "rest") return (await import("./requests.js")).request(attempt, call);
  return runProgram(attempt, call);
}

function delayAfter(
  attempts: number,
  { backoff, initialDelayMs, maxDelayMs }: Reliability,
): number {
  const factor = { none: 0, fixed: 1, exponential: 2 ** (attempts - 1) }[backoff];
  return Math.min(initialDelayMs * factor, maxDelayMs);
}

/**
 * Opens the thread, by an ordinary send, in the name of the session that started the instance or else
 * of whoever set it moving. Who happens to be reading the instance plays no part.
 */
async function commission(
  { who, instance: { startedBy, config }, step }: Attempt,
  { to, message }: PersonaCall,
): Promise<string> {
  const sender = startedBy.kind === "session" ? startedBy : step.execution.by;
  const caller: Caller =
    sender.kind === "session"
      ? sessionCaller(who.storage, sender.session)
      : { kind: "person", name: sender.name, chosen: false, isAgent: sender.kind === "agent" };
  const receipt = await send(
    { ...who.senderFor(caller), declarations: { ...who.declarations, config } },
    { to, body: message, scope: null },
  );
  return receipt.thread_id;
}
