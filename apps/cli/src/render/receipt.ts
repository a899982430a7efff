import type { Receipt, Resumed } from "@troupe/engine";
import { count, lines, type Text } from "../terminal/text.js";
import { hints } from "./hint.js";

export function renderSent({ thread_id, to }: Receipt, inSession: boolean): Text {
  const next = inSession
    ? [
        "When you have nothing else to do, end your turn without replying. The answer will wake you.",
      ]
    : [hints.wait(thread_id), hints.status(thread_id)];
  return lines([`Sent to ${to} in thread ${thread_id}.`, ...next]);
}

export function renderReplied({ thread_id }: Receipt): Text {
  return `Replied in thread ${thread_id}.`;
}

export function renderResumed({ thread_id, sessions }: Resumed): Text {
  return lines([
    `Resumed ${count(sessions.length, "session")} for thread ${thread_id}.`,
    hints.wait(thread_id),
  ]);
}
