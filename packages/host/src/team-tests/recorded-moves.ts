// Reads an operation's transcripts and log as the moves of a test.

import { relative } from "node:path";
import { parseArgs } from "node:util";
import { toolTexts } from "@troupe/composer";
import { type Fact, rootOf, type Session, type State } from "@troupe/coordinator";
import { BUILT_IN_TOOLS, isAppName, parseMcpName } from "@troupe/core";
import { runtimeKind } from "@troupe/declarations";
import type { MoveFields, TestFields } from "@troupe/declarations/tests";
import { isWithin } from "@troupe/exec/sandbox";
import { type ModelResponse, type ToolCallBlock, textOf } from "@troupe/models";
import { soleCommand } from "@troupe/permissions";
import type { ResultEntry } from "@troupe/runtime";
import { catalogueOfState, type OpenWorkspace, type Store } from "@troupe/workspace";
import { outcomeOf } from "./outcomes.js";
import { mapTexts, valuesFor, withPlaceholders } from "./placeholders.js";
import { nameOf } from "./script.js";

const NEVER_RAN: string[] = [
  toolTexts.call.afterReply,
  toolTexts.call.notStarted,
  toolTexts.call.behindHeld,
];

interface Made {
  move: MoveFields;
  /** The position of the input that it follows. */
  after: number;
}

/** By persona. Where two sessions of one persona overlapped, each turn stays in one piece. */
export function recordedMoves(workspace: OpenWorkspace, state: State) {
  const { storage } = workspace;
  const turns = state.sessions.values().flatMap((session) => {
    const name = nameOf({ storage, operation: state.operation.id }, session);
    return turnsIn(movesOf(workspace, state, session)).map((turn) => ({ name, turn }));
  });
  const moves: Record<string, MoveFields[]> = Object.create(null);
  for (const { name, turn } of turns.sort((a, b) => startOf(a.turn) - startOf(b.turn)))
    moves[name] = [...(moves[name] ?? []), ...turn.map(({ move }) => move)];
  return { ...moves };
}

const startOf = ([first]: Made[]) => first?.after ?? 0;

/** Whether the move posted a message. */
const posts = ({ bash = "", reply, needs_rework, escalate, send, expect }: MoveFields) =>
  expect === "ok" &&
  Boolean(reply || needs_rework || escalate || send || /\bnxc\s+(send|reply)\b/.test(bash));

/** Of several commissions in a row, only the last is waited for. */
function turnsIn(made: Made[]): Made[][] {
  const turns: Made[][] = [[]];
  for (const [index, one] of made.entries()) {
    const { move, after } = one;
    turns.at(-1)?.push(one);
    const postsAgain = made.slice(index + 1).some((it) => it.after === after && posts(it.move));
    if (posts(move) && postsAgain) move.wait = false;
    else if (posts(move) || move.say) turns.push([]);
  }
  return turns.filter((turn) => turn.length > 0);
}

function movesOf(
  { storage, env }: Pick<OpenWorkspace, "storage" | "env">,
  state: State,
  session: Session,
): Made[] {
  const { store } = storage;
  const rows = store.transcripts.ofSession(session.id);
  const entries = rows.map(({ entry }) => entry);
  const results = new Map(entries.flatMap((it) => (it.kind === "result" ? [[it.call, it]] : [])));
  const root = store.specs.get(session.id)?.spec.root ?? storage.root;
  const persona = catalogueOfState(store, state).persona(session.persona);
  const hasOwnTools = ["claude-code", "command"].includes(runtimeKind(persona ?? {}));
  const rulesRead = new Set<string>();
  const made: Made[] = [];
  let after = 0;
  for (const { entry, seq } of rows) {
    if (entry.kind === "input") after = seq;
    if (entry.kind !== "response") continue;
    const calls = entry.blocks.filter((block) => block.type === "tool_call");
    // A persona that has commissioned says only that it waits, which needs no move.
    if (
      calls.length === 0 &&
      !made.some(({ move }) => move.send || /nxc\s+send/.test(`${move.bash}`))
    )
      made.push(...wordsIn(entry).map((say) => ({ move: { say }, after })));
    for (const call of calls) {
      const result = results.get(call.id);
      if (!result || !isRepeatable(result, rulesRead)) continue;
      if (hasOwnTools && !isOnEveryRuntime(call.name)) continue;
      for (const { subject } of result.rules ?? []) rulesRead.add(subject);
      const message = messageIn(call, state, session);
      const expect = outcomeOf(result, message !== undefined);
      made.push({ move: { ...(message ?? moveOf(call, root)), expect }, after });
    }
  }
  const values = [
    ...state.threads
      .values()
      .map(
        ({ id, to, session: by }) => [by === session.id ? "thread" : `thread.${to}`, id] as const,
      ),
    ...valuesFor(state, session, { root, workspace: storage.root, home: env.HOME }),
  ];
  const hasResponded = entries.some(({ kind }) => kind === "response");
  const all = hasResponded ? made : messagesOf(store, state, session);
  return mapTexts(all, (text) => withPlaceholders(text, values));
}

function wordsIn({ blocks, stop }: ModelResponse): string[] {
  return stop === "finished" ? [textOf(blocks).trim() || "(nothing)"] : [];
}

/** Whether a test can replay the call. A test makes one call per response, so each rule holds a call only once. */
function isRepeatable(result: ResultEntry, rulesRead: Set<string>) {
  if (outcomeOf(result, false) !== "held") return !NEVER_RAN.includes(result.text);
  return result.rules?.some(({ subject }) => !rulesRead.has(subject));
}

const isOnEveryRuntime = (tool: string) =>
  BUILT_IN_TOOLS.some((it) => it === tool) || isAppName(tool) || parseMcpName(tool) !== undefined;

/** The short form, wherever it says all that the call does. */
function moveOf({ name, input }: ToolCallBlock, root: string): MoveFields {
  const { description: _, ...fields } = Object(input);
  if (fields.replace_all === false) delete fields.replace_all;
  for (const key of ["file_path", "path"]) {
    const path = fields[key];
    if (typeof path === "string" && isWithin(root, path)) fields[key] = relative(root, path) || ".";
  }
  const is = (tool: string, main: string, ...keys: string[]) =>
    name === tool &&
    /\S/.test(fields[main]) &&
    Object.keys(fields).length === keys.length + 1 &&
    [main, ...keys].every((key) => typeof fields[key] === "string");
  const { command, file_path: path, content, old_string, new_string } = fields;
  if (is("Bash", "command")) return { bash: command };
  if (is("Read", "file_path")) return { read: path };
  if (is("Write", "file_path", "content")) return { write: path, content };
  if (is("Edit", "file_path", "old_string", "new_string"))
    return { edit: path, old: old_string, new: new_string };
  return { tool: name, input: name === "Bash" ? fields : { ...Object(input), ...fields } };
}

/** A line that is one plain `nxc reply` or `nxc send`. */
function messageIn({ name, input }: ToolCallBlock, state: State, session: Session) {
  const line = name === "Bash" ? soleCommand(String(Object(input).command)) : undefined;
  const [program, verb, ...args] = line?.words ?? [];
  if (!line || program !== "nxc") return undefined;
  const { values, positionals } = parseArgs({
    args,
    strict: false,
    options: { to: { type: "string" }, thread: { type: "string" } },
  });
  const text = (positionals[0] === "-" ? line.stdin : positionals[0])?.trim();
  if (!text || positionals.length !== 1) return undefined;
  const { thread: id, ...flags } = values;
  const form = [verb, ...Object.keys(flags)].join(" ");
  if (form === "send to") return { send: text, to: String(values.to) };
  const thread = state.threads.get(String(id ?? session.thread));
  if (thread?.session !== session.id)
    return thread && form === "reply" ? { reply: text, to: thread.to } : undefined;
  if (form === "reply needs-rework") return { needs_rework: text };
  if (form === "reply escalate") return { escalate: text };
  return form === "reply" ? { reply: text } : undefined;
}

/** Of a program that ran in a persona's place, only what it posted is known. */
function messagesOf({ messages, transcripts }: Store, state: State, { id }: Session): Made[] {
  const inputs = transcripts.ofSession(id).filter(({ entry }) => entry.kind === "input");
  return state.threads
    .values()
    .flatMap(({ id, to }) =>
      messages.inThread(id).map((it, n) => ({ ...it, to, isFirst: n === 0 })),
    )
    .filter(({ from }) => from.kind === "session" && from.session === id)
    .sort((a, b) => a.at - b.at)
    .map(({ kind, body, needsRework, to, isFirst, at }) => {
      const answer = kind === "escalation" ? "escalate" : needsRework ? "needs_rework" : "reply";
      const move =
        kind === "request" ? { [isFirst ? "send" : "reply"]: body, to } : { [answer]: body };
      const after = inputs.findLast((input) => input.at <= at)?.seq ?? 0;
      return { move: { ...move, expect: "ok" }, after };
    });
}

/** The request, and what the person did after it. A message does not hold its flags: its neighbours in the log do. */
export function personsPart({ log }: Store, state: State) {
  const root = rootOf(state);
  const facts = log.read(root.id).map(({ fact }) => fact as Fact);
  const moves: NonNullable<TestFields["person"]> = [];
  let wasAsked = false;
  for (const [index, fact] of facts.entries()) {
    if (fact.type === "landing-allowed" && fact.approved)
      moves.push({ land: fact.accepted.length > 0 ? "accept" : "passed" });
    if (fact.type !== "message-posted" || fact.message.thread !== root.id) continue;
    const { kind, body } = fact.message;
    const [before, next] = [facts[index - 1], facts[index + 1]];
    const continues = next?.type === "round-continued";
    if (kind !== "request") wasAsked = kind === "escalation";
    else if (before?.type === "landing-allowed")
      moves.push(...(before.approved ? [] : [{ accept: body }]));
    else if (continues ? !next.reply : next?.type === "round-moved" && next.entry.by === "accept")
      moves.push({ accept: body });
    else if (wasAsked && root.target === "channel" && !continues) moves.push({ restart: body });
    else moves.push({ reply: body });
  }
  const [first, ...person] = moves;
  return { request: first?.reply ?? root.subject, person };
}
