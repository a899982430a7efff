import { TroupeError } from "@troupe/core";
import type { Draft } from "../draft.js";
import type { Thread } from "../state.js";
import { channelOf, stationOf } from "./plan.js";
import { roundOf } from "./seats.js";

export function checkAcceptable({ id, round, state }: Thread): void {
  if (round?.phase === "stopped" && state === "answered") return;
  throw new TroupeError(
    "conflict",
    "nothing_to_accept",
    `--accept overrules a round that has run out of passes, and thread ${id} has none. Reply without the flag.`,
  );
}

/** The same round goes on over the step's `next`. A step without one leads to no station. */
export function accept(draft: Draft, thread: Thread, words: string): void {
  const channel = channelOf(draft.context.catalogue, thread.to);
  const station = stationOf(channel, roundOf(thread).entry.station)?.next ?? "";
  draft.record({ type: "round-moved", thread: thread.id, entry: { station, by: "accept", words } });
}
