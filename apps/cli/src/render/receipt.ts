import { count } from "@troupe/core";
import type { Decided, Receipt, Resumed, Steered, Withdrawn } from "@troupe/engine";
import { lines, oneLine, type Text } from "../terminal/text.js";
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

export function renderSteered({ thread_id, sessions }: Steered): Text {
  if (!sessions) return `Passed on to the machine that runs thread ${thread_id}.`;
  if (sessions.length === 0)
    return "No persona is at work. The next that takes a step gets your words, if one does: a check or a landing reads none.";
  const personas = [...new Set(sessions.map(({ persona }) => persona))];
  return `Your words reach ${personas.join(", ")} with the next request.`;
}

export function renderDecided({ approved, thread_id }: Decided): Text {
  return lines([approved ? "Approved. The call runs now." : "Refused.", hints.wait(thread_id)]);
}

export function renderResumed({ thread_id, sessions }: Resumed): Text {
  return lines([
    `Resumed ${count(sessions.length, "session")} for thread ${thread_id}.`,
    hints.wait(thread_id),
  ]);
}

const PATHS_SHOWN = 50;

export function renderWithdrawn(withdrawn: Withdrawn): Text {
  const { thread_id, sessions, branch } = withdrawn;
  const stopped = sessions.length > 0 ? ` and stopped ${count(sessions.length, "session")}` : "";
  const left = branch ? [`Its work is on the branch ${branch}.`] : leftBehind(withdrawn);
  return lines([`Withdrew thread ${thread_id}${stopped}.`, ...left]);
}

function leftBehind({ uncommitted: paths, uncommitted_total: total }: Withdrawn): Text[] {
  const untouched = "The working copy is left as it is";
  if (paths === null) return [`${untouched}.`];
  if (paths.length === 0) return [`${untouched}, with nothing uncommitted.`];
  const more = (total ?? paths.length) - PATHS_SHOWN;
  return [
    `${untouched}. Uncommitted:`,
    ...paths.slice(0, PATHS_SHOWN).map((path) => `  ${oneLine(path, 500)}`),
    ...(more > 0 ? [`  and ${more} more, which \`git status -uall\` lists`] : []),
  ];
}
