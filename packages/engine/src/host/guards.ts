import { heldCall, heldReply, shownRule } from "@troupe/composer";
import { bindingsOf, sessionOf, unreadSubjects } from "@troupe/coordinator";
import { holds, shownSubject, soleCommand } from "@troupe/permissions";
import type { ToolCall, ToolResult, TranscriptEntry } from "@troupe/runtime";
import { placeOf } from "../hooks/place.js";
import { frozenRule } from "../team/catalogue.js";
import { catalogueOfState, dispatch } from "../workspace/dispatch.js";
import type { Site } from "../workspace/site.js";

type Result = Extract<TranscriptEntry, { kind: "result" }>;

const LONGEST_CALL = 200;

/** The result that stands in for a call which a guard holds, or undefined if the call may run. */
export function holdCall(
  site: Site,
  operation: string,
  id: string,
  call: ToolCall,
): ToolResult | undefined {
  const state = site.store.operations.load(operation);
  const catalogue = catalogueOfState(site.store, state);
  const session = sessionOf(state, id);
  const guards = bindingsOf(state, catalogue, session).guards.filter(
    ({ before }) => before && holds(before, call, placeOf(site)),
  );
  const subjects = unreadSubjects(catalogue, session, guards);
  if (subjects.length === 0 || isNeverHeld(call)) return undefined;
  const request = { session: id, subjects, via: "held", call: inBrief(call) } as const;
  dispatch(site, operation, { type: "ask-for-rules", ...request });
  const rules = subjects.map((subject) => frozenRule(catalogue, subject));
  return { text: heldCall(rules), isError: true };
}

/** Asking for help, and reading a rule. */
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
export function withDueRules(site: Site, operation: string, id: string, result: Result): Result {
  const state = site.store.operations.load(operation);
  const { rulesDue } = sessionOf(state, id);
  if (rulesDue.length === 0) return result;
  dispatch(site, operation, { type: "hand-over-rules", session: id });
  const catalogue = catalogueOfState(site.store, state);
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
