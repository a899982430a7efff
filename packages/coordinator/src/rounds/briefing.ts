import type { Channel } from "@troupe/declarations";
import type { Draft } from "../draft.js";
import type { Thread } from "../state.js";
import type { Briefing } from "../wording.js";
import { isOrdered, type Station, stationOf, stationsOf } from "./plan.js";
import { contributionsOf, lastWave, roundOf, type Seated, seatsOf } from "./seats.js";

/** What a member is given when the round enters its station. */
export function briefingFor(
  draft: Draft,
  thread: Thread,
  channel: Channel,
  station: Station,
  member: string,
): Briefing {
  const { entry, number, requests, earlier } = roundOf(thread);
  const seats = seatsOf(draft.state, thread);
  const previous = lastWave(seats);
  const told = (from: Seated[]) => contributionsOf(channel, from, draft.message);
  const input = station.input ?? defaultInput(channel, station, entry.by, seats);
  // The findings, or the overruled verdict, stand under a notice of their own.
  const setApart = entry.by === "rework" || entry.by === "accept" ? previous : [];
  const answers = input
    .flatMap((id) => lastWave(seats.filter(({ seat }) => seat.station === id)))
    .filter((seat) => !setApart.includes(seat));
  const asked = input.includes("request");
  // A chain starts again at its head, which must know what the opener's reply refers to.
  const isHead = isOrdered(channel) && isFirst(channel, station);
  const lastRound = lastWave(seatsOf(draft.state, thread, number - 1)).filter(
    ({ to }) => isHead || channel.visibility === "all_members" || to === member,
  );

  return {
    channel: channel.name,
    earlier: {
      requests: asked ? earlier.map(draft.message) : [],
      answers: asked ? told(lastRound) : [],
    },
    requests: asked ? requests.map(draft.message) : [],
    answers: told(answers),
    ...(entry.by === "rework" && {
      rework: { ...passes(channel, seats), notice: channel.reworkNotice, findings: told(previous) },
    }),
    ...(entry.by === "accept" && {
      override: { words: draft.message(entry.words), verdict: told(previous) },
    }),
  };
}

/** The request at the first step, else the answer before. A back edge brings the step's own input again. */
function defaultInput(channel: Channel, station: Station, by: string, seats: Seated[]): string[] {
  const first = isFirst(channel, station);
  const leadsHere = ({ seat }: Seated) => stationOf(channel, seat.station)?.next === station.id;
  const before = by === "rework" ? seats.findLast(leadsHere) : seats.at(-1);
  if (!before || (by === "rework" && first)) return ["request"];
  // After a step that stayed silent, the request is all there is to work from.
  const needsRequest = first || before.state === "stale";
  return needsRequest ? ["request", before.seat.station] : [before.seat.station];
}

function isFirst(channel: Channel, { id }: Station): boolean {
  return stationsOf(channel)[0]?.id === id;
}

/** The attempt that the newest verdict asks for, and how many its step allows. */
export function passes(channel: Channel, seats: readonly Seated[]): { pass: number; max: number } {
  const station = seats.at(-1)?.seat.station ?? "";
  const verdicts = seats.filter(({ seat, needsRework }) => seat.station === station && needsRework);
  return { pass: verdicts.length + 1, max: stationOf(channel, station)?.rework?.maxPasses ?? 0 };
}
