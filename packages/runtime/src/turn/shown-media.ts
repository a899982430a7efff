import { mediaTexts } from "@troupe/composer";
import type { Media, StoredMedia } from "@troupe/models";
import { type Exchange, toExchanges } from "./exchanges.js";
import { PER_REQUEST } from "./media.js";
import type { Turn } from "./turn.js";

/** A text with the files that belong to it, as a request carries them. */
export type WithMedia = (
  text: string,
  files: readonly StoredMedia[] | undefined,
) => { text: string; media?: Media[] };

export const mediaIn = ({ results, attached = [] }: Exchange): StoredMedia[] => [
  ...[...results.values()].flatMap(({ media = [] }) => media),
  ...attached,
];

/** Shows as many of a conversation's files as one request takes, and names the others. */
export function mediaShower(turn: Pick<Turn, "media">, exchanges: readonly Exchange[]): WithMedia {
  const shown = new Set(newestThatFit(exchanges));
  return (text, files = []) => {
    const media: Media[] = [];
    const lines = [text];
    for (const file of files) {
      const data = shown.has(file) ? turn.media.load(file.hash) : undefined;
      if (data) media.push({ name: file.name, mediaType: file.mediaType, data });
      else lines.push(mediaTexts.leftOut(file.name));
    }
    return { text: lines.join("\n"), ...(media.length > 0 && { media }) };
  };
}

/** Dropping a file invalidates the prompt cache from that point, so the older half is dropped in one go. */
function newestThatFit(exchanges: readonly Exchange[]): StoredMedia[] {
  const kept: StoredMedia[] = [];
  const exceeds = (share: number) =>
    kept.length > PER_REQUEST.files * share ||
    kept.reduce((sum, { bytes }) => sum + bytes, 0) > PER_REQUEST.bytes * share;
  for (const newest of exchanges.map(mediaIn)) {
    kept.push(...newest);
    if (!exceeds(1)) continue;
    while (exceeds(kept.length > newest.length ? 0.5 : 1)) kept.shift();
  }
  return kept;
}

/**
 * A message for another agent, with the attachments of the session's inputs, or with `onlyNew` only of the
 * unanswered ones.
 */
export function withAttachments(turn: Turn, text: string, { onlyNew }: { onlyNew: boolean }) {
  const attached = toExchanges(turn.transcript.read())
    .slice(onlyNew ? -1 : 0)
    .flatMap(({ attached = [] }) => attached);
  return mediaShower(turn, [{ results: new Map(), inputs: [], attached }])(text, attached);
}
