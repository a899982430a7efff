import { parseArgs } from "node:util";
import { runtimeTexts, shownRule } from "@troupe/composer";
import { TroupeError } from "@troupe/core";
import { shownSubject, soleCommand } from "@troupe/permissions";
import type { ToolResult } from "@troupe/runtime";
import type { ReplyRequest } from "../api/chat.js";
import { postReply } from "../chat/reply.js";
import { readFrozenRule } from "../rules/in-session.js";
import { sessionCaller } from "../workspace/caller.js";
import type { Site } from "../workspace/site.js";

/** Carries out a line that is one plain `nxc reply` or `nxs skills show`, so that it starts no process. */
export function intercept(site: Site, session: string, line: string): ToolResult | undefined {
  return interceptReply(site, session, line) ?? interceptShow(site, session, line);
}

function interceptShow(site: Site, session: string, line: string): ToolResult | undefined {
  const subject = shownSubject(line);
  const rule = subject && readFrozenRule(site, sessionCaller(site, session), subject);
  return rule ? { text: shownRule(rule), isError: false } : undefined;
}

function interceptReply(site: Site, session: string, line: string): ToolResult | undefined {
  const request = replyIn(line);
  if (!request) return undefined;
  try {
    const { thread_id, warnings } = postReply(site, sessionCaller(site, session), request);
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
      },
    });
    const { "needs-rework": needsRework, ...flags } = values;
    const body = positionals[0] === "-" ? stdin : positionals[0];
    return positionals.length === 1 && body !== undefined
      ? { ...flags, needsRework, body }
      : undefined;
  } catch {
    return undefined;
  }
}
