import { age, formatAmount } from "@troupe/core";
import type {
  MessageView,
  OrderView,
  SearchResult,
  ThreadSummary,
  ThreadView,
} from "@troupe/engine";
import { addresseeWords, endingWords } from "@troupe/engine/words";
import {
  bold,
  dim,
  indent,
  lines,
  oneLine,
  paragraphs,
  red,
  type Text,
  table,
  yellow,
} from "../terminal/text.js";
import { hints } from "./hint.js";
import { renderOrigin, renderResult, renderWhereabouts } from "./labels.js";

export function renderThreads(threads: readonly ThreadSummary[], now: number): Text {
  if (threads.length === 0) return lines(["There are no threads yet.", hints.send("HANDLE")]);
  return table(
    ["THREAD", "FROM", "TO", "STATE", "AGE", "SUBJECT"],
    threads.map((thread) => [
      thread.thread_id,
      thread.opener,
      addresseeWords(thread),
      endingWords(thread).label + (thread.untrusted ? " [untrusted]" : ""),
      age(thread.opened_at, now),
      oneLine(thread.subject, 60),
    ]),
  );
}

export function renderThread(thread: ThreadView): Text {
  const { thread_id, opener, parent, session, refs, messages } = thread;
  const facts = [
    ...(parent ? [`under thread ${parent}`] : []),
    ...(session ? [`session ${session}`] : []),
    ...Object.entries(refs).map(([key, value]) => oneLine(`ref ${key}=${value}`, 500)),
  ];
  const heading = [
    bold(`Thread ${thread_id}`),
    ` from ${opener} to ${addresseeWords(thread)}: ${endingWords(thread).label}`,
    renderWhereabouts(thread),
  ];
  return paragraphs([
    lines([heading, ...facts.map(dim), ...renderResult(thread)]),
    ...messages.map(renderMessage),
    ...(thread.orders ?? []).map(renderOrder),
  ]);
}

function renderMessage({ from, kind, at, body, substituted, ...origin }: MessageView): Text {
  const note = substituted ? ", written by the engine in its place" : "";
  return lines([[bold(from), dim(`  ${kind}${note}  ${at}`), renderOrigin(origin)], indent(body)]);
}

function renderOrder(order: OrderView): Text {
  const { from, kind, at, body, refusal } = order;
  return lines([
    [bold(oneLine(from)), dim(`  ${kind}  ${at}`), renderOrigin(order)],
    ...(body === null ? [] : [indent(body)]),
    refusal
      ? red(`Refused: ${oneLine(refusal.msg, 500)}`)
      : yellow("Waiting for the machine that runs the chat."),
  ]);
}

export function renderHits({ hits, total }: SearchResult, now: number): Text {
  const [best] = hits;
  if (!best) return "No message holds all of those words.";
  const entries = hits.map(({ from, kind, at, thread_id, excerpt, ...place }) => [
    [bold(from), dim(`  ${kind}  ${age(at, now)} ago  ${thread_id}`), renderWhereabouts(place)],
    `  ${oneLine(excerpt, 300)}`,
  ]);
  const shown = `These are ${hits.length} of ${formatAmount(total)}. Raise --limit to see more.`;
  const more = total > hits.length ? [dim(shown)] : [];
  return paragraphs([lines([...entries.flat(), ...more]), hints.read(best.thread_id)]);
}
