import type { Channel } from "@troupe/declarations";
import { closeBelow } from "../close.js";
import type { Draft } from "../draft.js";
import { claimWorkingCopy } from "../lease.js";
import { sessionsServing, treeOf } from "../queries.js";
import type { Thread } from "../state.js";
import { passes } from "./briefing.js";
import { complete, finish } from "./finish.js";
import { channelOf, isExclusive, isOrdered, type Station, stationOf, stationsOf } from "./plan.js";
import { lastWave, roundOf, type Seated, seatsOf } from "./seats.js";
import { startStep } from "./step.js";

/** Takes an open channel thread one move further, if nothing holds it up. */
export function advance(draft: Draft, thread: Thread): void {
  const channel = channelOf(draft.context.catalogue, thread.to);
  switch (thread.round?.phase) {
    case undefined:
    case "stopped":
    case "over": {
      const [first] = stationsOf(channel) as [Station];
      draft.record({ type: "round-opened", thread: thread.id, station: first.id });
      return;
    }
    case "pending":
      enter(draft, thread, channel);
      return;
    case "running":
      moveOn(draft, thread, channel);
      return;
    case "checking":
    case "summarizing":
      return;
  }
}

function enter(draft: Draft, thread: Thread, channel: Channel): void {
  const { entry } = roundOf(thread);
  const station = stationOf(channel, entry.station);
  if (!station) {
    // An accepted verdict at the last step leads nowhere but to the end.
    const words = draft.message((entry as { words: string }).words);
    finish(draft, thread, channel, { kind: "accepted", words });
    return;
  }
  if (isExclusive(draft.context.catalogue, channel) && !claimWorkingCopy(draft)) return;
  if (isOrdered(channel) && draft.state.operation.lease === "held") {
    const sessions = sessionsServing(draft.state, treeOf(draft.state, thread));
    if (sessions.some(({ phase }) => phase !== "idle")) return;
  }
  if (channel.preconditions.length === 0) startStep(draft, thread, channel, station);
  else {
    const attended = draft.attended === thread.id;
    draft.record({ type: "preconditions-started", thread: thread.id, attended });
  }
}

function moveOn(draft: Draft, thread: Thread, channel: Channel): void {
  const seats = seatsOf(draft.state, thread);
  const wave = lastWave(seats);
  if (awaited(channel, wave).some(({ state }) => state === "open")) return;
  closeBelow(draft, thread);

  const station = stationOf(channel, roundOf(thread).entry.station) as Station;
  const move = (to: string, by: "next" | "rework") =>
    draft.record({ type: "round-moved", thread: thread.id, entry: { station: to, by } });
  if (wave.some(({ escalated }) => escalated)) {
    finish(draft, thread, channel, { kind: "escalated" });
  } else if (station.rework && wave.some(({ needsRework }) => needsRework)) {
    const { pass, max } = passes(channel, seats);
    if (pass <= max) move(station.rework.step, "rework");
    else finish(draft, thread, channel, { kind: "out-of-passes", step: station.id, max });
  } else if (station.next !== undefined) move(station.next, "next");
  else complete(draft, thread, channel);
}

/** If the only expected member is the one who asked, the round waits for all the others. */
function awaited({ expects }: Channel, wave: Seated[]): Seated[] {
  const expected = expects === "all" ? [] : wave.filter(({ to }) => expects.includes(to));
  return expected.length > 0 ? expected : wave;
}
