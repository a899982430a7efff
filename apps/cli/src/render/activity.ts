import type { OperationView, ThreadStatus, ThreadSummary } from "@troupe/engine";
import { activityWords, addresseeWords, placeInRound, type Tone } from "@troupe/engine/words";
import { bold, cyan, dim, green, oneLine, red, type Text, yellow } from "../terminal/text.js";

const COLOURS: Record<Tone, (text: Text) => Text> = {
  busy: green,
  waiting: cyan,
  queued: yellow,
  attention: yellow,
  failed: red,
  done: dim,
  quiet: dim,
};

export function renderActivity(thread: ThreadStatus, operation: OperationView): Text {
  const nextTry = (until: string) => `next try at ${until.slice(11, 19)}Z`;
  const { tone, label } = activityWords(thread, operation, nextTry);
  return COLOURS[tone](label);
}

/** Whom a thread is to, with its place in a round. */
export function renderAddressee(thread: ThreadSummary): Text {
  const place = placeInRound(thread, (step) => `step ${oneLine(step)}`);
  return [bold(addresseeWords(thread)), place.length > 0 ? ` [${place.join(", ")}]` : ""];
}

export function renderBorder({ border, activity }: ThreadStatus): Text {
  if (!border) return "";
  // A finished thread already shows the border's state as its activity.
  return cyan(` [${border.workspace}${activity.kind === "done" ? "" : `: ${border.state}`}]`);
}
