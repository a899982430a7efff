import { oneLine } from "@troupe/core";
import { paragraphs, quoted } from "./format.js";

const ELEMENT = /^<(message-[0-9a-f]{8})((?: \w+="(?:[^"\\\n]|\\.)*")*)>\n(.*?)\n<\/\1>$/gms;
const ATTRIBUTE = /(\w+)=("(?:[^"\\]|\\.)*")/g;
const SENTENCE_ON_ELEMENTS = /(?<=^|\. )[^.\n]*<message-[0-9a-f]{8}>[^.\n]*\./gm;

const MARKS: Record<string, string> = {
  needs_rework: "asks for rework",
  escalated: "needs help or a decision",
  substituted: "gave no answer",
  question: "asks",
  reply: "replies",
  override: "accepts",
  summary: "summary",
};

/**
 * Rewrites a text composed for a model so that a person can read it. Each element becomes a Markdown heading,
 * and sentences about elements are removed. The elements' contents are unchanged.
 */
export function forPeople(composed: string, level = 2): string {
  const parts: string[] = [];
  let from = 0;
  for (const { 0: whole, 2: attributes = "", 3: body = "", index } of composed.matchAll(ELEMENT)) {
    const record = recordOf(attributes);
    const heading = `${"#".repeat(Math.min(level, 6))} ${headingOf(record)}`;
    const inner = isComposed(record, body) ? forPeople(body, level + 1) : body;
    parts.push(engineWords(composed.slice(from, index)), heading, inner.trimEnd());
    from = index + whole.length;
  }
  return paragraphs(...parts, engineWords(composed.slice(from)));
}

type Attributes = Record<string, string | undefined>;

function recordOf(attributes: string): Attributes {
  return Object.fromEntries(
    [...attributes.matchAll(ATTRIBUTE)].map(([, name, value = ""]) => [name, JSON.parse(value)]),
  );
}

/** A nested channel's request or report. */
function isComposed({ from = "", summary }: Attributes, body: string): boolean {
  return !summary && (from === "__channel__" || body.startsWith(`The channel ${quoted(from)} `));
}

function headingOf(record: Attributes): string {
  const { from, to, item, precondition, step, pass = "1" } = record;
  const who =
    from === "__channel__" ? "the channel" : (from ?? to ?? item ?? precondition ?? "notes");
  const place = [who, step && `step ${step}`, pass !== "1" && `pass ${pass}`].filter(Boolean);
  const marks = Object.entries(MARKS).flatMap(([name, words]) =>
    record[name] === "true" ? words : [],
  );
  return oneLine([place.join(", "), ...marks].join(": "));
}

function engineWords(text: string): string {
  return text
    .replace(SENTENCE_ON_ELEMENTS, "")
    .replace(/ +$/gm, "")
    .replace(/\n{3,}/g, "\n\n")
    .trim();
}
