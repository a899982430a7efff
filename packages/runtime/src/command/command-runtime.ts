import { rmSync } from "node:fs";
import { finished } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { runtimeTexts } from "@troupe/composer";
import { NO_USAGE } from "@troupe/core";
import { Program } from "@troupe/exec";
import { interrupted, lastLines } from "../turn/interruption.js";
import type { Runtime, Turn, TurnOutcome } from "../turn/turn.js";
import { messageOf, prepare } from "./invocation.js";
import { Output } from "./output.js";

export interface CommandOptions {
  name: string;
  command: readonly string[];
  /** The session's own folder, for the prompt and the message. It is removed after each run. */
  folder: string;
  /** The messages that the session has posted, oldest first. They do not pass through the runtime. */
  sent(): { thread: string; body: string }[];
}

const LOOK_MS = 250;
/** How long a program may go on after its reply, to save its own state and leave. */
const GRACE_MS = 3000;
const ENDED: TurnOutcome = { kind: "ended" };

/** Runs a command-line agent once for each turn. A run counts as one request. */
export function commandRuntime(options: CommandOptions): Runtime {
  return {
    async runTurn(turn) {
      const startLine = `$ ${options.command.join(" ")}`;
      const message = messageOf(turn, startLine);
      if (!message || turn.signal.aborted || turn.hasReplied() || !turn.mayRequest()) return ENDED;
      try {
        const invocation = prepare(options.command, options.folder, turn, message);
        note(turn, startLine);
        await turn.transcript.saved();
        return await run(turn, invocation, options);
      } finally {
        rmSync(options.folder, { recursive: true, force: true });
      }
    },
  };
}

async function run(
  turn: Turn,
  { words, input }: ReturnType<typeof prepare>,
  { name, sent }: CommandOptions,
): Promise<TurnOutcome> {
  const { access, processes } = turn;
  const env = turn.shellEnv();
  const sentBefore = sent().length;
  const program = new Program(words, { cwd: access.root, env, processes });
  const streams = [program.child.stdout, program.child.stderr];
  const output = new Output(streams, turn.secrets.filter);
  for (const stream of streams) stream.on("data", turn.onProgress);
  program.child.stdin.end(input);
  try {
    await program.started;
    await follow(turn, program, output);
  } finally {
    await program.end();
    // A process that has left the group may hold the pipes open for ever.
    const signal = AbortSignal.timeout(LOOK_MS);
    await Promise.allSettled(streams.map((stream) => finished(stream, { signal })));
    for (const stream of streams) stream.destroy();
  }
  note(turn, output.takeRest());
  for (const { thread, body } of sent().slice(sentBefore))
    note(turn, runtimeTexts.sent(thread, body));
  if (turn.signal.aborted) return ENDED;

  const failure = turn.hasReplied() ? undefined : await program.exited;
  if (failure) {
    const cause = `The runtime ${name} ${failure}${lastLines(output.end)}`;
    return interrupted({ code: "runtime_failed", cause, remedy: "Put that right" });
  }
  turn.transcript.append({
    kind: "response",
    model: name,
    blocks: [],
    stop: "finished",
    usage: NO_USAGE,
  });
  return ENDED;
}

/** Copies the output to the transcript until the program exits, is stopped, or outstays its reply. */
async function follow(turn: Turn, program: Program, output: Output): Promise<void> {
  const exited = program.exited.then(() => true);
  let graceMs = GRACE_MS;
  while (graceMs > 0 && !turn.signal.aborted) {
    if (await Promise.race([exited, sleep(LOOK_MS, false)])) return;
    note(turn, output.takeLines());
    await turn.transcript.saved();
    if (turn.hasReplied()) graceMs -= LOOK_MS;
  }
}

function note({ transcript }: Turn, text: string): void {
  if (text.trim() !== "") transcript.append({ kind: "output", text: text.trimEnd() });
}
