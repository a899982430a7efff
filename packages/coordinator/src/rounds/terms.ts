import type { Channel, Stage } from "@troupe/declarations";
import type { Catalogue } from "../draft.js";
import { threadOf } from "../queries.js";
import type { State, Thread } from "../state.js";
import { channelOf, type Station, stationOf } from "./plan.js";

/** A channel, and the station of it that a thread was opened for. */
export interface Post {
  channel: Channel;
  station: Station;
}

/** The posts that a thread stands in, innermost first: one, and one more for each nested channel. */
export function postsOf(state: State, catalogue: Catalogue, { seat, parent }: Thread): Post[] {
  if (seat === null || parent === null) return [];
  const above = threadOf(state, parent);
  const channel = channelOf(catalogue, above.to);
  const station = stationOf(channel, seat.station) as Station;
  return [{ channel, station }, ...postsOf(state, catalogue, above)];
}

/** What its steps ask of whoever serves a thread. A channel hands them on to its members. */
export interface Terms {
  /** Outermost first. */
  tasks: string[];
  stage: Stage | undefined;
  mayRework: boolean;
}

export function termsOf(state: State, catalogue: Catalogue, thread: Thread): Terms {
  const stations = postsOf(state, catalogue, thread).map(({ station }) => station);
  return {
    tasks: stations.flatMap(({ task }) => task ?? []).reverse(),
    stage: stations.find(({ stage }) => stage)?.stage,
    mayRework: stations.some(({ rework }) => rework),
  };
}
