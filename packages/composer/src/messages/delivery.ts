import { type Item, itemText } from "@troupe/board";
import { count } from "@troupe/core";
import { type ReplyTerms, replyCommands } from "../prompt/obligation.js";
import { delimiterFor, frame, lines, paragraphs, quoted } from "../text/format.js";
import type { ChangeSoFar } from "./change.js";
import { changeText } from "./change.js";
import {
  asTask,
  dataNotice,
  framed,
  loneComposedBody,
  type Message,
  steeringText,
} from "./message.js";

interface Commission {
  thread: string;
  to: string;
}

export interface References {
  refs: Record<string, string>;
  items: Item[];
}

/** All that a session is told when a turn starts. */
export interface Delivery extends ReplyTerms {
  /** The thread that the session serves. */
  thread: string;
  /** In the first turn, the system prompt already holds the obligation. */
  first: boolean;

  /** For a step that begins in a worktree. */
  change?: ChangeSoFar | undefined;
  /** Whether it has replied in this thread before, and only its next reply will be handed on. */
  replacesReply?: boolean;
  /** The `--ref` values of the thread and of those above it, and the items that they name. */
  references?: References | undefined;
  messages: Message[];
  /** What was said in the thread before it came to this machine. */
  history?: Message[];
  /** The commissions whose answers are still to come. */
  outstanding: Commission[];
  /** Commissions of the persona's earlier sessions, answered when those could not be resumed. */
  missed?: Commission[];
  /**
   * The menu, task and obligation of a new thread, if a round has just moved the session to one.
   */
  assignment?: string | undefined;
}

/** Joins all waiting messages into one: escalations, then answers, then requests. */
export function composeDelivery(delivery: Delivery): string {
  const { first, outstanding, missed = [], assignment, references } = delivery;
  const messages = delivery.messages.filter(({ kind }) => kind !== "steering");
  const hasAnswers = messages.some(({ kind }) => kind !== "request");
  return paragraphs(
    missed.length > 0 &&
      lines("Commissions of yours that finished while you were away:", ...listOf(missed)),
    (!delivery.history?.length && loneComposedBody(messages)) || messagesText(messages, delivery),
    steeringText(delivery.messages),
    references && referencesText(references),
    delivery.change && changeText(delivery.change),
    (hasAnswers || outstanding.length > 0) && outstandingList(outstanding),
    assignment ?? (!first && renewedObligation(delivery)),
  );
}

function messagesText(messages: Message[], { first, history = [], assignment }: Delivery): string {
  const delimiter = delimiterFor(
    [...history, ...messages].flatMap(({ body, from }) => [body, from.name]),
  );
  const ofKind = (kind: Message["kind"]) => messages.filter((message) => message.kind === kind);
  const section = (kind: Message["kind"], notice: string) =>
    ofKind(kind).length > 0 &&
    paragraphs(
      notice,
      ...ofKind(kind).map((message) =>
        framed(delimiter, message, { needs_rework: message.needsRework || undefined }),
      ),
    );
  const answerCount = messages.length - ofKind("request").length;
  return paragraphs(
    history.length > 0 && threadSoFar(delimiter, history),
    answerCount > 0 &&
      `${count(answerCount, "message")} arrived for work that you commissioned. ${dataNotice(delimiter)}`,
    section(
      "escalation",
      "Handed back, for help or a decision. Unless its thread is closed, answer with `nxc reply --thread " +
        "<its thread>`, which does not end your turn. Or escalate in your own thread:",
    ),
    section("answer", "Answered:"),
    loneComposedBody(messages) ??
      asTask(delimiter, ofKind("request"), first || assignment ? "Your task" : "More on your task"),
  );
}

function referencesText({ refs, items }: References): string {
  const pairs = Object.entries(refs).map(([key, value]) => `- ${quoted(key)}: ${quoted(value)}`);
  const texts = items.map(itemText);
  const delimiter = delimiterFor(texts);
  return paragraphs(
    lines("References that came with the work:", ...pairs),
    items.length > 0 &&
      `Each <${delimiter}> element holds a work item that they name, as the board has it.`,
    ...items.map(({ id }, index) =>
      frame(delimiter, { attributes: { item: id }, body: texts[index] ?? "" }),
    ),
  );
}

function threadSoFar(delimiter: string, history: Message[]): string {
  return paragraphs(
    "This thread began on another machine, whose uncommitted files are not here. " +
      `Its messages so far follow, oldest first. ${dataNotice(delimiter)}`,
    ...history.map((message) => framed(delimiter, message, { kind: message.kind })),
  );
}

function outstandingList(outstanding: Commission[]): string {
  if (outstanding.length === 0) return "No other commission of yours is outstanding.";
  return lines("Still outstanding:", ...listOf(outstanding));
}

function listOf(commissions: Commission[]): string[] {
  return commissions.map(({ thread, to }) => `- ${thread} (${to})`);
}

function renewedObligation({ thread, outstanding, replacesReply, ...terms }: Delivery): string {
  const inFull = replacesReply
    ? " Only this reply is handed on, so repeat whatever still holds of your last, its verdict included."
    : "";
  const owed = `Obligation: thread ${thread} needs your reply. This replaces any earlier obligation.${inFull}`;
  if (outstanding.length > 0)
    return `${owed} To wait for what is outstanding, end your turn without replying.`;
  if (terms.mayRework || terms.contract) return paragraphs(owed, replyCommands(thread, terms));
  return `${owed} Reply with \`nxc reply --thread ${thread}\` before this turn ends.`;
}
