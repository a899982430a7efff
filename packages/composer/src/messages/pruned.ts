import { count } from "@troupe/core";
import { delimiterFor, paragraphs } from "../text/format.js";
import { dataNotice, framed, type Message } from "./message.js";

/** The first and the newest message are always kept. The others share this many characters. */
const ROOM = 50_000;

/** The text that replaces a pruned transcript, and the messages of the thread that this text includes. */
export function afterPruning<M extends Message>(thread: readonly M[], terms: string | undefined) {
  let length = 0;
  const tooOld = thread.slice(1, -1).findLastIndex(({ body }) => {
    length += body.length;
    return length > ROOM;
  });
  const held = thread.toSpliced(1, tooOld + 1);
  const delimiter = delimiterFor(held.flatMap(({ body, from }) => [body, from.name]));
  const text = paragraphs(
    "This session's transcript was pruned after its work had ended. Its tool calls, their results and " +
      "any rules that it had read are gone from view.",
    held.length > 0 &&
      `Its thread's messages so far follow, oldest first. ${dataNotice(delimiter)}`,
    ...held.map((message) => framed(delimiter, message, { kind: message.kind })),
    tooOld >= 0 && `Left out after the first, for length: ${count(tooOld + 1, "message")}.`,
    terms,
  );
  return { text, held };
}
