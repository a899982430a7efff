import type { Channel } from "@troupe/declarations";
import type { Draft } from "../draft.js";
import { openThread } from "../open.js";
import type { Party, Thread } from "../state.js";
import { briefingFor } from "./briefing.js";
import { isOrdered, type Station } from "./plan.js";
import { roundOf, type Seated, seatsOf, supervisorOf } from "./seats.js";

/** Opens a thread for each target of the station that the round is at. */
export function startStep(draft: Draft, thread: Thread, channel: Channel, station: Station): void {
  const { number: round, wave, entry } = roundOf(thread);
  const before = seatsOf(draft.state, thread);
  const pass = before.filter(({ seat }) => seat.station === station.id).length + 1;
  const from = supervisorOf(thread);
  const resumes = station.resume ?? entry.by === "rework";
  const briefings = targetsOf(channel, station, thread.opener).map((to) => {
    return { to, briefing: briefingFor(draft, thread, channel, station, to) };
  });

  draft.record({ type: "step-started", thread: thread.id });
  for (const { to, briefing } of briefings) {
    const id = openThread(draft, {
      parent: thread,
      opener: from,
      to,
      subject: thread.subject,
      refs: {},
      seat: { round, wave, station: station.id, pass },
      session: resumes ? sessionToResume(before, station, to) : undefined,
    });
    const body = draft.context.wording.briefing(briefing);
    draft.post({ thread: id, from, kind: "request", body, composed: true });
  }
}

/** A parallel round leaves out the member who asked for it. */
export function targetsOf(channel: Channel, station: Station, sender: Party): string[] {
  if (isOrdered(channel) || sender.kind !== "session") return station.targets;
  return station.targets.filter((member) => member !== sender.name);
}

/** The one it had at this step, or else its newest in the round. One that was stopped is not continued. */
function sessionToResume(before: Seated[], station: Station, to: string): string | undefined {
  const own = before.filter((thread) => thread.to === to);
  const last = own.findLast(({ seat }) => seat.station === station.id) ?? own.at(-1);
  const stopped = own.some(
    ({ session, state }) => session === last?.session && state !== "answered",
  );
  return stopped ? undefined : (last?.session ?? undefined);
}
