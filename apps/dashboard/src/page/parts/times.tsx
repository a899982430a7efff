import { formatDuration } from "@troupe/core";
import { clock } from "../state/clock.js";

/** How long ago, in the largest unit. */
export function Age({ at }: { at: string }) {
  const [age] = formatDuration(clock.use() - Date.parse(at)).split(" ");
  return (
    <time dateTime={at} title={new Date(at).toLocaleString()}>
      {age} ago
    </time>
  );
}

export const timeOfDay = (at: string) => new Date(at).toLocaleTimeString([], { hourCycle: "h23" });

export function Time({ at }: { at: string }) {
  return (
    <time dateTime={at} title={new Date(at).toLocaleString()}>
      {timeOfDay(at)}
    </time>
  );
}
