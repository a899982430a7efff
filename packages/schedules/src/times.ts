import { Cron } from "croner";

export interface Timing {
  cron: string;
  timezone: string;
}

/**
 * Without a callback it arms no timer. By `no-wildcard`, `30 2,14 * * *` is a fixed time like `30 2 * * *`,
 * which a change of summer time neither drops nor doubles.
 */
const cronOf = ({ cron, timezone }: Timing) =>
  new Cron(cron, { timezone, mode: "5-part", fixedTimeRule: "no-wildcard" });

/** The first time after the instant. */
export function nextTime(timing: Timing, after: number): number | undefined {
  return cronOf(timing).nextRun(new Date(after))?.getTime();
}

/** The latest time that has come since `after`. Firing it also covers any earlier times that were missed. */
export function dueTime(timing: Timing & { after: number }, now: number): number | undefined {
  const first = nextTime(timing, timing.after);
  if (first === undefined || first > now) return undefined;
  const nextSecond = new Date(Math.floor(now / 1000) * 1000 + 1000);
  return cronOf(timing).previousRuns(1, nextSecond)[0]?.getTime();
}
