import type { SearchHit } from "@troupe/engine";
import { bold, dim, lines, oneLine, paragraphs, type Text } from "../terminal/text.js";
import { age } from "./age.js";
import { hints } from "./hint.js";
import { renderWhereabouts } from "./origin.js";

export function renderHits(hits: readonly SearchHit[], now: number): Text {
  const [best] = hits;
  if (!best) return "No message holds all of those words.";
  const entries = hits.map(({ from, kind, at, thread_id, excerpt, ...place }) => [
    [bold(from), dim(`  ${kind}  ${age(at, now)} ago  ${thread_id}`), renderWhereabouts(place)],
    `  ${oneLine(excerpt, 300)}`,
  ]);
  return paragraphs([lines(entries.flat()), hints.read(best.thread_id)]);
}
