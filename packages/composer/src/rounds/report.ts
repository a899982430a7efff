import { count } from "@troupe/core";
import { dataNotice, framed, type Message } from "../messages/message.js";
import { frame, paragraphs, quoted } from "../text/format.js";
import type { Commission } from "./answers.js";
import {
  delimiterOf,
  framedAll,
  hasMessages,
  type MemberAnswer,
  messagesIn,
  overrideOf,
  questionsAndReplies,
  unanswered,
} from "./answers.js";

type Ending =
  | { kind: "complete" | "escalated" | "unanswered" }
  | { kind: "accepted"; words: Message }
  | { kind: "red"; step: string }
  | { kind: "out-of-passes"; step: string; max: number }
  | { kind: "refused"; name: string; problem: string; output: string };

/** The thread in which the round can be continued, and how the round halted. */
interface Next {
  thread: string;
  after: "round-asked" | "round-stopped" | "round-ended";
}

/** What a round answers its opener. */
export function report(round: {
  channel: string;
  next: Next | undefined;
  summary?: string;
  answers: MemberAnswer[];
  ending: Ending;
}): string {
  const { channel, next, summary, answers, ending } = round;
  if (summary !== undefined) return paragraphs(summary, ...answers.map(unanswered));
  const overrides = ending.kind === "accepted" ? [ending.words] : [];
  const delimiter = delimiterOf(
    answers,
    overrides,
    ending.kind === "refused" ? [ending.output] : [],
  );
  const isEscalated = ({ message }: MemberAnswer) => message?.kind === "escalation";
  const escalated = answers.filter(isEscalated);
  const rest = answers.filter((answer) => !isEscalated(answer));
  return paragraphs(
    headline(quoted(channel), ending, answers),
    next && howToContinue(ending, next),
    (hasMessages(answers) || ending.kind === "refused") && dataNotice(delimiter),
    ending.kind === "refused" &&
      frame(delimiter, { attributes: { precondition: ending.name }, body: ending.output }),
    escalated.length > 0 && paragraphs("Handed back:", ...framedAll(delimiter, escalated)),
    escalated.length > 0 && rest.length > 0 && "The rest of the round:",
    passNotice(rest),
    ...framedAll(delimiter, rest),
    ending.kind === "accepted" && overrideOf(delimiter, ending.words),
  );
}

/** What the model that summarizes a round is given. The channel's own prompt is its system prompt. */
export function summaryInput(commission: Commission, answers: MemberAnswer[]): string {
  const { earlier, requests } = commission;
  const delimiter = delimiterOf(answers, messagesIn(commission));
  return paragraphs(
    `Here are a request and its answers. ${dataNotice(delimiter)}`,
    ...earlier.map((request) => framed(delimiter, request, { earlier_request: true })),
    ...requests.map((request) => framed(delimiter, request, { request: true })),
    questionsAndReplies(delimiter, commission),
    passNotice(answers),
    ...framedAll(delimiter, answers),
    "Write the summary now. Your whole response goes to whoever asked.",
  );
}

function headline(channel: string, ending: Ending, answers: MemberAnswer[]): string {
  switch (ending.kind) {
    case "complete":
    case "accepted":
      return `The channel ${channel} has finished, with ${count(answers.filter(({ message }) => message).length, "answer")}.`;
    case "escalated":
      return `The channel ${channel} needs help or a decision.`;
    case "unanswered":
      return `The channel ${channel} has stopped (step_unanswered): a member of its last step gave no answer in time.`;
    case "red":
      return `The channel ${channel} has stopped: its step ${quoted(ending.step)} has failed, and has no way back.`;
    case "out-of-passes":
      return `The channel ${channel} has stopped: its step ${quoted(ending.step)} still asks for rework after ${ending.max} passes (max_passes).`;
    case "refused":
      return `The channel ${channel} has stopped (precondition_refused): ${quoted(ending.name)} ${ending.problem}.`;
  }
}

/** Names the opener's thread, because the members' threads shown in the answers are closed. */
function howToContinue({ kind }: Ending, { thread, after }: Next): string | false {
  if (kind === "complete" || kind === "accepted") return false;
  const reply = `\`nxc reply --thread ${thread} "…"\``;
  switch (after) {
    case "round-asked":
      return `${reply} goes to whoever asked, and the round goes on. With \`--restart\`, it starts a new round.`;
    case "round-stopped":
      return `${reply} starts a new round. With \`--accept\`, this round goes on though that step has not passed.`;
    case "round-ended":
      return `${reply} starts a new round.`;
  }
}

function passNotice(answers: MemberAnswer[]): string | false {
  return answers.some(({ step }) => step) && "A later pass of a step supersedes the earlier ones.";
}
