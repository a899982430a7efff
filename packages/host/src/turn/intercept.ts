import { parseArgs } from "node:util";
import { runtimeTexts, shownRule } from "@troupe/composer";
import { TroupeError } from "@troupe/core";
import { shownSubject, soleCommand } from "@troupe/permissions";
import type { StoredCall, ToolResult } from "@troupe/runtime";
import { misfitOf, postReply } from "@troupe/services";
import type { ReplyRequest } from "@troupe/services/api";
import { readFrozenRule } from "@troupe/workspace";
import { callerOf, currentSession, type SessionRef } from "./session.js";
import type { TurnWriter } from "./writer.js";

/** Carries out a line that is one plain `nxc reply` or `nxs skills show`, so that it starts no process. */
export async function intercept(
  writer: TurnWriter,
  line: string,
  call?: StoredCall,
): Promise<ToolResult | undefined> {
  const carryOut = (work: () => ToolResult | undefined) =>
    writer.queue(() => {
      const result = work();
      return result && call ? finish(writer, call, result) : result;
    });
  const request = replyIn(line);
  if (request) {
    const misfit = await misfitOf(writer.ref.storage, callerOf(writer.ref), request);
    return carryOut(() => reply(writer, request, misfit));
  }
  const subject = shownSubject(line);
  return subject ? carryOut(() => show(writer.ref, subject)) : undefined;
}

/** The result shares the commit of what the line did, so its outcome is never unknown. */
function finish(writer: TurnWriter, { id, isLast }: StoredCall, result: ToolResult): ToolResult {
  const { text, isError } = result;
  writer.append({ kind: "result", call: id, text, isError });
  if (isLast && currentSession(writer.ref).replied) writer.end();
  return { text, isError, isStored: true };
}

function show(ref: SessionRef, subject: string): ToolResult | undefined {
  const rule = readFrozenRule(ref.storage, callerOf(ref), subject);
  return rule && { text: shownRule(rule), isError: false };
}

function reply({ ref, secrets }: TurnWriter, given: ReplyRequest, misfit?: Error): ToolResult {
  const request = { ...given, body: secrets.mask(given.body) };
  try {
    if (misfit) throw misfit;
    const { thread_id, warnings } = postReply(ref.storage, callerOf(ref), request);
    const notes = warnings.map(({ msg }) => `warning: ${msg}`);
    return { text: [runtimeTexts.replied(thread_id), ...notes].join("\n"), isError: false };
  } catch (error) {
    if (!(error instanceof TroupeError)) throw error;
    const prefix = error.code === "reply_held" ? "" : "nxc reply: error: ";
    return { text: prefix + error.message, isError: true };
  }
}

/** Anything but the plain forms is left to the real command, which knows every flag and mistake. */
function replyIn(line: string): ReplyRequest | undefined {
  const { words = [], stdin } = soleCommand(line) ?? {};
  const [program, command, ...args] = words;
  if (program !== "nxc" || command !== "reply") return undefined;
  try {
    const { values, positionals } = parseArgs({
      args,
      allowPositionals: true,
      options: {
        thread: { type: "string" },
        escalate: { type: "boolean" },
        "needs-rework": { type: "boolean" },
        accept: { type: "boolean" },
        restart: { type: "boolean" },
      },
    });
    const { "needs-rework": needsRework, ...flags } = values;
    const body = positionals[0] === "-" ? stdin : positionals[0];
    return positionals.length === 1 && body !== undefined
      ? { needsRework, body, ...flags }
      : undefined;
  } catch {
    return undefined;
  }
}
