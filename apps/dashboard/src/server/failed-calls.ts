import { setImmediate as nextTurn } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import type { OperationView, TranscriptLine, Workspace } from "@troupe/engine";
import { hasTranscripts, wasHeld } from "@troupe/engine/words";
import { endingOf } from "./report.js";

export type ToolCall = Extract<TranscriptLine, { kind: "tool_call" }>;

interface FailedCall {
  call: ToolCall;
  output: string;
  /** The same session made the same call again, and then it passed. */
  passed_later: boolean;
  /** Its session ran no command after it, except to talk to the team. */
  was_last: boolean;
}

const MOST_SHOWN = 50;

/** The tool calls that have failed. A call that a guard held has not run, and is not among them. */
export function failedCallsOn({ status, transcript }: Workspace) {
  const known = new Map<string, boolean>();

  async function allOf(operation: OperationView) {
    const threads = hasTranscripts(operation) ? operation.threads : [];
    const failed: (FailedCall & { thread_id: string })[] = [];
    for (const session of new Set(threads.flatMap(({ session }) => session ?? []))) {
      const served = threads.filter((it) => it.session === session);
      for (const it of await failedIn(transcript(session))) {
        const during = served.findLast(({ opened_at }) => opened_at <= it.call.at) ?? served[0];
        failed.push({ ...it, thread_id: during?.thread_id ?? operation.root });
      }
    }
    return failed.sort((a, b) => a.call.at.localeCompare(b.call.at));
  }

  return {
    /** An operation's newest failed calls, and the number of failed calls in each of its threads. */
    async of({ thread }: { thread: string }) {
      const [operation] = (await status({ thread })).operations;
      const failed = operation ? await allOf(operation) : [];
      const byThread: Record<string, number> = {};
      for (const { thread_id: id } of failed) byThread[id] = (byThread[id] ?? 0) + 1;
      return {
        calls: failed.slice(-MOST_SHOWN),
        total: failed.length,
        last_command_failed: failed.some((it) => it.was_last),
        by_thread: byThread,
      };
    },

    /** Which of these ended operations had a persona's last command fail. Each operation is read only once. */
    async lastCommandFailed({ threads }: { threads: string[] }): Promise<string[]> {
      const found: string[] = [];
      for (const thread of threads) {
        const [operation] = (await status({ thread })).operations;
        if (!operation || operation.open) continue;
        const key = `${thread} ${endingOf(operation)}`;
        const hasFailed = known.get(key) ?? (await allOf(operation)).some((it) => it.was_last);
        known.set(key, hasFailed);
        if (hasFailed) found.push(thread);
        // Many transcripts take long to read, and the page's other calls must get their turn.
        await nextTurn();
      }
      return found;
    },
  };
}

/** A shell command is the same under another description or time-out. */
const identityOf = ({ tool, input }: ToolCall) => JSON.stringify([tool, input.command ?? input]);

const isCommand = ({ input: { command } }: ToolCall) =>
  typeof command === "string" && !/^\s*nx[cfm] /.test(command);

async function failedIn(lines: AsyncIterable<TranscriptLine>): Promise<FailedCall[]> {
  const calls = new Map<string, ToolCall>();
  const failed: Omit<FailedCall, "passed_later" | "was_last">[] = [];
  const passed = new Map<string, number>();
  let lastCommand: ToolCall | undefined;
  for await (const line of lines) {
    if (line.kind === "tool_call") calls.set(line.id, line);
    if (line.kind !== "tool_result") continue;
    const call = calls.get(line.id);
    if (!call || wasHeld(line.rules)) continue;
    if (isCommand(call)) lastCommand = call;
    if (line.is_error) failed.push({ call, output: stripVTControlCharacters(line.text) });
    else passed.set(identityOf(call), failed.length);
  }
  return failed.map((it, place) => ({
    ...it,
    passed_later: place < (passed.get(identityOf(it.call)) ?? 0),
    was_last: it.call === lastCommand,
  }));
}
