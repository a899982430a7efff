import { forPeople } from "@troupe/composer";
import { outstandingOf, type Session, threadOf } from "@troupe/coordinator";
import { isAppName, NO_USAGE, parseMcpName } from "@troupe/core";
import type { Action, Move, Outcome, Place, TeamTest } from "@troupe/declarations/tests";
import { singleQuoted } from "@troupe/exec";
import type { Block } from "@troupe/models";
import {
  type ExtraTool,
  type ResultEntry,
  type Runtime,
  type ToolCall,
  type Turn,
  wholePrompt,
} from "@troupe/runtime";
import { openToolbox, type Toolbox } from "@troupe/runtime/tools";
import { currentSession, type SessionRef } from "../turn/session.js";
import { describe, excerpt, type Failure, outcomeOf } from "./outcomes.js";
import { filledIn, valuesFor } from "./placeholders.js";

const SHOWN_OF_MESSAGE = 500;

const BECAME = { ok: "succeeded", failed: "failed", refused: "was refused", held: "was held" };
const WANTED = {
  ok: "succeed",
  failed: "fail",
  runs: "run",
  refused: "be refused",
  held: "be held",
};

interface Player {
  name: string;
  ref: SessionRef;
  turn: Turn;
  toolbox: Toolbox;
}

/**
 * Plays a test's moves in the place of every model and runtime. Each call goes through the session's own
 * guards and tools. The first move that goes wrong ends the test, since the rest were written for another course.
 */
export class Script {
  failure: Failure | undefined;
  /** The outcome of each call that has been made. */
  readonly outcomes = new Map<Move, Outcome>();
  readonly #failed = new AbortController();
  readonly #left: Map<string, Move[]>;
  readonly #lastTurns = new Map<string, Promise<unknown>>();
  readonly #outsideTools: ExtraTool[];
  #calls = 0;

  /** `servers` are the names of the MCP servers that the team declares. */
  constructor(
    readonly test: TeamTest,
    servers: readonly string[],
  ) {
    this.#left = new Map(test.moves.map(({ name, moves }) => [name, [...moves]]));
    this.#outsideTools = outsideTools(test, servers);
  }

  get signal(): AbortSignal {
    return this.#failed.signal;
  }

  /** Each persona's moves that have not been made. */
  get left(): ReadonlyMap<string, readonly Move[]> {
    return this.#left;
  }

  /** Resolves when the turns that have begun are over. */
  settled(): Promise<unknown> {
    return Promise.allSettled(this.#lastTurns.values());
  }

  /** Two sessions of one persona take turns, so that neither gets a move of the other's. */
  runtimeFor(ref: SessionRef): Runtime {
    return {
      runTurn: async (turn) => {
        const name = nameOf(ref, currentSession(ref));
        const tools = [...(turn.tools ?? []), ...this.#outsideTools];
        const toolbox = openToolbox(Object.assign(turn, { tools }));
        const play = () => this.#play({ name, ref, turn, toolbox }).finally(toolbox.close);
        const played = (this.#lastTurns.get(name) ?? Promise.resolve()).then(play, play);
        this.#lastTurns.set(name, played);
        await played;
        if (!this.failure) return { kind: "ended" };
        return { kind: "interrupted", code: this.failure.code, msg: this.failure.msg };
      },
    };
  }

  async #play(player: Player): Promise<void> {
    const { name, ref, turn } = player;
    const { operations } = ref.storage.store;
    // A persona continues only once all its commissions are answered, so the order of answers makes no difference.
    if (outstandingOf(operations.load(ref.operation), currentSession(ref)).length > 0) return;
    const isOver = () => this.failure || turn.signal.aborted || turn.hasReplied();
    while (!isOver() && turn.mayRequest()) {
      const move = this.#left.get(name)?.shift();
      if (!move) return this.#fail(this.#noMove(player));
      const commissions = turn.commissions();
      this.#fail(await this.#make(player, move));
      const { action, wait } = move;
      const asksAgain = action.kind === "reply" && action.to && this.outcomes.get(move) === "ok";
      if (action.kind === "say") return;
      if (wait && (asksAgain || turn.commissions() > commissions)) return;
    }
  }

  async #make({ name, ref, turn, toolbox }: Player, move: Move): Promise<Failure | undefined> {
    const { action, expect, output, told } = move;
    const failure = (code: string, at: Place, msg: string, remedy: string) => ({
      code,
      at,
      msg,
      remedy,
    });
    if (told && !allTold(turn).includes(told.value.trim())) {
      const remedy = `Its last message was:${excerpt(lastTold(ref, turn))}`;
      return failure("not_told", told.at, `${name} has not been told this.`, remedy);
    }
    if (action.kind === "say") return void respond(turn, { type: "text", text: action.text });
    if (turn.textOnly) {
      const msg = `${name} is asked for its summary, and has no tools.`;
      return failure("invalid_move", move.at, msg, 'Write it as "say: …".');
    }

    const { storage, operation } = ref;
    const folders = { root: turn.access.root, workspace: storage.root, home: turn.shellEnv().HOME };
    const values = valuesFor(
      storage.store.operations.load(operation),
      currentSession(ref),
      folders,
    );
    const { filled: call, unknown } = filledIn(callOf(action), values);
    if (unknown.length > 0) {
      const known = [...values].flatMap(([key, value]) => (value ? `{{nxs.${key}}}` : []));
      const msg = `${unknown[0]} stands for nothing at this point.`;
      return failure("unknown_placeholder", move.at, msg, `There are ${known.join(", ")}.`);
    }

    const result = await resultOf(turn, toolbox, call, `move_${++this.#calls}`);
    if (turn.signal.aborted) return undefined;
    const outcome = outcomeOf(result, action.kind !== "call");
    this.outcomes.set(move, outcome);
    const subject = `${name}'s ${describe(action)}`;
    const remedy = `Its result was:${excerpt(result.text)}`;
    const wanted = expect.value === "runs" ? ["ok", "failed"] : [expect.value];
    if (!wanted.includes(outcome)) {
      const msg = `${subject} ${BECAME[outcome]}, and should ${WANTED[expect.value]}.`;
      return failure("wrong_outcome", expect.at, msg, remedy);
    }
    if (!output || result.text.includes(output.value.trim())) return undefined;
    return failure("wrong_output", output.at, `The result of ${subject} lacks this text.`, remedy);
  }

  #noMove({ name, ref, turn }: Player): Failure {
    const own = this.test.moves.find((it) => it.name === name);
    const at = own?.moves.at(-1)?.at ?? own?.at ?? this.test.moves[0]?.at ?? this.test.to.at;
    const asked = turn.textOnly ? "for its summary" : "to go on";
    const msg = own?.moves.length
      ? `${name} is asked ${asked}, and has no move after this one.`
      : `${name} is asked ${turn.textOnly ? asked : "to work"}, and has no moves.`;
    const example = turn.textOnly ? "say" : "reply";
    const remedy = `Add one under moves.${name}, such as "- ${example}: Done." Its last message was:`;
    return { code: "no_move", at, msg, remedy: remedy + excerpt(lastTold(ref, turn)) };
  }

  #fail(failure: Failure | undefined): void {
    this.failure ??= failure;
    if (failure) this.#failed.abort();
  }
}

/** A channel's summary has its moves under the channel's name. */
export function nameOf(ref: Pick<SessionRef, "storage" | "operation">, session: Session): string {
  if (session.role !== "summary") return session.persona;
  return threadOf(ref.storage.store.operations.load(ref.operation), session.thread).to;
}

function callOf(action: Exclude<Action, { kind: "say" }>): ToolCall {
  if (action.kind === "call") return { name: action.tool, input: action.input };
  const thread = action.to ? `{{nxs.thread.${action.to}}}` : "{{nxs.thread}}";
  const head =
    action.kind === "send"
      ? `nxc send --to ${singleQuoted(action.to)}`
      : `nxc reply --thread ${thread}${action.flag ? ` --${action.flag}` : ""}`;
  let end = "EOF";
  while (action.text.includes(end)) end += "_";
  return { name: "Bash", input: { command: `${head} - <<'${end}'\n${action.text}\n${end}` } };
}

function respond({ transcript, model }: Turn, block: Block): void {
  const stop = block.type === "tool_call" ? "tool_calls" : "finished";
  transcript.append({ kind: "response", model, blocks: [block], stop, usage: NO_USAGE });
}

/** Runs the call and returns its result as stored, with the rules that the host has added to it. */
async function resultOf(turn: Turn, toolbox: Toolbox, call: ToolCall, id: string) {
  respond(turn, { type: "tool_call", id, ...call });
  const { text, isError } = turn.hold(call) ?? (await toolbox.run(call));
  turn.transcript.append({ kind: "result", call: id, text, isError });
  await turn.transcript.saved();
  return turn.transcript.read().findLast(({ kind }) => kind === "result") as ResultEntry;
}

const inputsOf = ({ transcript }: Turn) =>
  transcript.read().flatMap((entry) => (entry.kind === "input" ? entry.text : []));

const allTold = (turn: Turn) => [wholePrompt(turn.system), ...inputsOf(turn)].join("\n");

/** The end of its newest message, without the instructions that came with it. */
function lastTold({ storage }: SessionRef, { transcript }: Turn): string {
  const input = transcript.read().findLast((entry) => entry.kind === "input");
  const id = input?.messages?.at(-1);
  const text = forPeople(id ? storage.store.messages.get(id).body : (input?.text ?? ""));
  return text.length > SHOWN_OF_MESSAGE ? `…${text.slice(-SHOWN_OF_MESSAGE)}` : text;
}

/** The tools of MCP servers and apps act on the world outside. Rules and guards apply, and then they do nothing. */
function outsideTools({ moves }: TeamTest, servers: readonly string[]): ExtraTool[] {
  const names = moves
    .flatMap((own) => own.moves)
    .flatMap(({ action }) => (action.kind === "call" ? action.tool : []))
    .filter((name) => isAppName(name) || servers.includes(parseMcpName(name)?.server ?? ""));
  return [...new Set(names)].map((name) => ({
    name,
    description: name,
    inputSchema: { type: "object" },
    call: async () => ({ text: "", isError: false }),
  }));
}
