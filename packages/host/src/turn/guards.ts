import { isDeepStrictEqual } from "node:util";
import { approvalTexts, heldCall, heldReply, shownRule } from "@troupe/composer";
import { unreadSubjects } from "@troupe/coordinator";
import type { Secrets } from "@troupe/core";
import type { RuleGuard } from "@troupe/declarations";
import { type CallLocation, holds, shownSubject, soleCommand } from "@troupe/permissions";
import type { ResultEntry, ToolCall, ToolResult, Turn } from "@troupe/runtime";
import { catalogueOf, dispatch, frozenRule } from "@troupe/workspace";
import { currentSession, type SessionRef } from "./session.js";

const LONGEST_CALL = 200;

/** The guards that are about this call. */
export function guardsOn(
  call: ToolCall,
  guards: readonly RuleGuard[],
  place: CallLocation,
): RuleGuard[] {
  const matching = guards.filter(({ before }) => before && holds(before, call, place));
  return matching.length > 0 && isNeverHeld(call) ? [] : matching;
}

/** The result that stands in for a call which one of its guards holds, or undefined if the call may run. */
export function holdCall(
  ref: SessionRef,
  call: ToolCall,
  guards: readonly RuleGuard[],
): ToolResult | undefined {
  const { storage, operation, session } = ref;
  const catalogue = catalogueOf(storage, operation);
  const subjects = unreadSubjects(catalogue, currentSession(ref), guards);
  if (subjects.length === 0) return undefined;

  const request = { session, subjects, via: "held", call: inBrief(call) } as const;
  dispatch(storage, operation, { type: "ask-for-rules", ...request });
  const rules = subjects.map((subject) => frozenRule(catalogue, subject));
  return { text: heldCall(rules), isError: true };
}

interface Asker {
  ref: SessionRef;
  secrets: Secrets;
}

/**
 * Like `holdCall`, for a guard that wants a person's approval. A verdict covers one call with exactly its input, and is
 * recorded as used before that call runs. `open` is the call's id, if it can wait without a result.
 */
export function holdForApproval(
  asker: Asker,
  call: ToolCall,
  open: string | undefined,
): ReturnType<Turn["hold"]> {
  const { storage, operation, session } = asker.ref;
  const verdict = currentSession(asker.ref).approval?.verdict;
  if (verdict && isAskedAbout(asker, call)) {
    dispatch(storage, operation, { type: "use-approval", session });
    return verdict.approved ? undefined : { text: approvalTexts.denied(verdict), isError: true };
  }
  dispatch(storage, operation, {
    type: "ask-approval",
    session,
    call: { tool: call.name, input: shownInput(asker, call), open },
  });
  return { text: approvalTexts.waits, isError: true, waits: true };
}

/** Whether a person has been asked about exactly this call, and no call has used their verdict yet. */
export function isAskedAbout(asker: Asker, call: ToolCall): boolean {
  const { approval } = currentSession(asker.ref);
  return (
    approval?.tool === call.name &&
    isDeepStrictEqual(JSON.parse(approval.input), JSON.parse(shownInput(asker, call)))
  );
}

const shownInput = ({ secrets }: Asker, { input }: ToolCall) =>
  JSON.stringify(secrets.current().maskAll(input) ?? null);

/** Guards never hold a call that asks for help or reads a rule. */
function isNeverHeld(call: ToolCall): boolean {
  if (call.name !== "Bash") return false;
  const line = mainInput(call);
  if (shownSubject(line) !== undefined) return true;
  const [program, ...args] = soleCommand(line)?.words ?? [];
  const flags = args.slice(0, args.includes("--") ? args.indexOf("--") : undefined);
  return program === "nxc" && args[0] === "reply" && flags.includes("--escalate");
}

function inBrief(call: ToolCall): string {
  const input = [...mainInput(call).slice(0, 2 * LONGEST_CALL)].slice(0, LONGEST_CALL);
  return `${call.name}(${input.join("")})`;
}

function mainInput({ input }: ToolCall): string {
  const { command, file_path, pattern } = Object(input);
  const main = command ?? file_path ?? pattern;
  return typeof main === "string" ? main : (JSON.stringify(input) ?? "");
}

/**
 * A tool's result, with every rule that is due and that it lacks: a command's output may have been cut or
 * thrown away. Call it in the transaction that stores the result, so a reading is never on record alone.
 */
export function withDueRules(ref: SessionRef, result: ResultEntry): ResultEntry {
  const { storage, operation, session } = ref;
  const { rulesDue } = currentSession(ref);
  if (rulesDue.length === 0) return result;
  dispatch(storage, operation, { type: "hand-over-rules", session });
  const catalogue = catalogueOf(storage, operation);
  const due = rulesDue.map(({ subject, via }) => ({ via, rule: frozenRule(catalogue, subject) }));
  const missing = due
    .filter(({ rule }) => !result.text.includes(rule.body.trim()))
    .map(({ rule, via }) => (via === "held" ? heldReply([rule]) : shownRule(rule)));
  return {
    ...result,
    text: [result.text, ...missing].join("\n\n"),
    rules: due.map(({ rule: { subject, hash }, via }) => ({ subject, hash, via })),
  };
}
