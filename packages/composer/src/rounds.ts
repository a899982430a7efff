import { delimiterFor, frame, quoted } from "./framing.js";
import { count, paragraphs } from "./prose.js";
import { asTask, dataNotice, framed, type Said, soleComposed } from "./said.js";

/** What came of one member's thread. Without a message, its time ran out. */
interface Contribution {
  from: string;
  thread: string;
  step?: string;
  pass?: number;
  message: Said | undefined;
}

interface Briefing {
  channel: string;
  earlier: { requests: Said[]; answers: Contribution[] };
  requests: Said[];
  answers: Contribution[];
  rework?: { pass: number; max: number; notice: string | undefined; findings: Contribution[] };
  override?: { words: Said; verdict: Contribution[] };
}

type Ending =
  | { kind: "complete" | "escalated" }
  | { kind: "accepted"; words: Said }
  | { kind: "out-of-passes"; step: string; max: number }
  | { kind: "refused"; name: string; problem: string; output: string };

const REWORK_NOTICE =
  "The work was sent back. This is pass {pass} of at most {max}. Deal with every finding below.";

/** What a round asks of a member. */
export function briefing({ channel, earlier, requests, answers, rework, override }: Briefing) {
  const data = [earlier.answers, answers, rework?.findings ?? [], override?.verdict ?? []].flat();
  const spoken = [...earlier.requests, ...requests, ...(override ? [override.words] : [])];
  const handedDown = data.length === 0 && soleComposed(spoken);
  if (handedDown) return handedDown;
  const delimiter = delimiterOf(data, spoken);
  const shown = (heading: string, items: Contribution[]) =>
    items.length > 0 &&
    paragraphs(heading, hasWords(items) && dataNotice(delimiter), ...each(delimiter, items));
  return paragraphs(
    `The channel ${quoted(channel)} calls on you.`,
    asTask(delimiter, earlier.requests, "Asked for earlier in this thread"),
    shown("The last round ended with this.", earlier.answers),
    asTask(delimiter, requests, "Your task"),
    shown("You are given this to work from.", answers),
    rework && shown(reworkNotice(rework), rework.findings),
    override && overrideOf(delimiter, override.words),
    override && shown("This is the verdict that was overruled.", override.verdict),
    data.length + spoken.length === 0 && "This step is given no input. Do what your role says.",
  );
}

function reworkNotice({ notice = REWORK_NOTICE, pass, max }: NonNullable<Briefing["rework"]>) {
  return notice.replaceAll("{pass}", `${pass}`).replaceAll("{max}", `${max}`);
}

/** What a round answers its opener. */
export function report(round: {
  channel: string;
  replyIn: string | undefined;
  summary?: string;
  answers: Contribution[];
  ending: Ending;
}): string {
  const { channel, replyIn, summary, answers, ending } = round;
  if (summary !== undefined) return paragraphs(summary, ...answers.map(unanswered));
  const spoken = ending.kind === "accepted" ? [ending.words] : [];
  const delimiter = delimiterOf(answers, spoken, ending.kind === "refused" ? [ending.output] : []);
  const escalated = answers.filter(({ message }) => message?.kind === "escalation");
  const rest = answers.filter((answer) => !escalated.includes(answer));
  return paragraphs(
    headline(quoted(channel), ending, answers),
    replyIn !== undefined && wayOn(ending, replyIn),
    (hasWords(answers) || ending.kind === "refused") && dataNotice(delimiter),
    ending.kind === "refused" &&
      frame(delimiter, { attributes: { precondition: ending.name }, body: ending.output }),
    escalated.length > 0 && paragraphs("Handed back:", ...each(delimiter, escalated)),
    escalated.length > 0 && rest.length > 0 && "The rest of the round:",
    passNotice(rest),
    ...each(delimiter, rest),
    ending.kind === "accepted" && overrideOf(delimiter, ending.words),
  );
}

/** What the model that summarizes a round is given. The channel's own prompt is its system prompt. */
export function summaryInput(requests: Said[], answers: Contribution[]): string {
  const delimiter = delimiterOf(answers, requests);
  return paragraphs(
    `Here are a request and its answers. ${dataNotice(delimiter)}`,
    ...requests.map((request) => framed(delimiter, request, { request: true })),
    passNotice(answers),
    ...each(delimiter, answers),
    "Write the summary now. Your whole response goes to whoever asked.",
  );
}

function headline(channel: string, ending: Ending, answers: Contribution[]): string {
  switch (ending.kind) {
    case "complete":
    case "accepted":
      return `The channel ${channel} has finished, with ${count(answers.filter(({ message }) => message).length, "answer")}.`;
    case "escalated":
      return `The channel ${channel} needs help or a decision.`;
    case "out-of-passes":
      return `The channel ${channel} has stopped: its step ${quoted(ending.step)} still asks for rework after ${ending.max} passes (max_passes).`;
    case "refused":
      return `The channel ${channel} has stopped (precondition_refused): ${quoted(ending.name)} ${ending.problem}.`;
  }
}

/** It names the thread, because the members' threads that the answers show are closed. */
function wayOn({ kind }: Ending, thread: string): string | false {
  if (kind === "complete" || kind === "accepted") return false;
  const again = `\`nxc reply --thread ${thread} "…"\` starts a new round.`;
  return kind === "out-of-passes"
    ? `${again} With \`--accept\`, it overrules the verdict and this round goes on.`
    : again;
}

function passNotice(answers: Contribution[]): string | false {
  return answers.some(({ step }) => step) && "A later pass of a step supersedes the earlier ones.";
}

function hasWords(contributions: Contribution[]): boolean {
  return contributions.some(({ message }) => message);
}

function overrideOf(delimiter: string, words: Said): string {
  return paragraphs(
    "Override: whoever asked for this round has accepted the work in spite of the last verdict, in these words:",
    framed(delimiter, words, { override: true }),
  );
}

function each(delimiter: string, contributions: Contribution[]): string[] {
  return contributions.map((contribution) => {
    const { from, step, pass, message } = contribution;
    if (!message) return unanswered(contribution);
    return framed(delimiter, message, {
      from,
      step,
      pass,
      needs_rework: message.needsRework || (step === undefined ? undefined : false),
      escalated: message.kind === "escalation" || undefined,
    });
  });
}

function unanswered({ from, thread, step }: Contribution): string {
  const place = step === undefined ? "" : ` at the step ${quoted(step)}`;
  return `step_unanswered: ${quoted(from)} ran out of time${place} and was stopped (thread ${thread}).`;
}

function delimiterOf(data: Contribution[], spoken: Said[], more: string[] = []): string {
  const messages = [...data.flatMap(({ message }) => message ?? []), ...spoken];
  return delimiterFor([...messages.flatMap(({ body, from }) => [body, from.name]), ...more]);
}
