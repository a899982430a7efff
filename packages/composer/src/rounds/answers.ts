import { framed, type Message } from "../messages/message.js";
import { delimiterFor, paragraphs, quoted } from "../text/format.js";

/** The outcome of one member's thread. `message` is undefined if the member timed out. */
export interface MemberAnswer {
  from: string;
  thread: string;
  step?: string;
  pass?: number;
  message: Message | undefined;
}

/** The requests in a channel's thread, and the questions about them that have been answered. */
export interface Commission {
  earlier: Message[];
  requests: Message[];
  questions: { asked: Message[]; reply: Message }[];
}

export function messagesIn({ earlier, requests, questions }: Commission): Message[] {
  return [...earlier, ...requests, ...questions.flatMap(({ asked, reply }) => [...asked, reply])];
}

export function questionsAndReplies(delimiter: string, { questions }: Commission): string | false {
  return (
    questions.length > 0 &&
    paragraphs(
      "Questions came up, and whoever asked for the work has replied. The replies are part of the task.",
      ...questions.flatMap(({ asked, reply }) => [
        ...asked.map((question) => framed(delimiter, question, { question: true })),
        framed(delimiter, reply, { reply: true }),
      ]),
    )
  );
}

export function hasMessages(answers: MemberAnswer[]): boolean {
  return answers.some(({ message }) => message);
}

export function overrideOf(delimiter: string, words: Message): string {
  return paragraphs(
    "Override: whoever asked for this round has let the work go on, though the step before did not pass, in these words:",
    framed(delimiter, words, { override: true }),
  );
}

export function framedAll(delimiter: string, answers: MemberAnswer[]): string[] {
  return answers.map((answer) => {
    const { from, step, pass, message } = answer;
    if (!message) return unanswered(answer);
    return framed(delimiter, message, {
      from,
      step,
      pass,
      needs_rework: message.needsRework || (step === undefined ? undefined : false),
      escalated: message.kind === "escalation" || undefined,
    });
  });
}

export function unanswered({ from, thread, step }: MemberAnswer): string {
  const place = step === undefined ? "" : ` at the step ${quoted(step)}`;
  return `step_unanswered: ${quoted(from)} ran out of time${place} and was stopped (thread ${thread}).`;
}

export function delimiterOf(data: MemberAnswer[], others: Message[], more: string[] = []): string {
  const messages = [...data.flatMap(({ message }) => message ?? []), ...others];
  return delimiterFor([...messages.flatMap(({ body, from }) => [body, from.name]), ...more]);
}
