import { signal } from "@preact/signals";
import { age } from "@troupe/core";

/** The time, to the second. */
export const clock = signal(Date.now());
setInterval(() => {
  clock.value = Date.now();
}, 1000);

/** How long ago, in the largest unit. */
export function Age({ at }: { at: string }) {
  const [amount] = age(at, clock.value).split(" ");
  return <Time at={at} label={`${amount} ago`} />;
}

export const timeOfDay = (at: string) => new Date(at).toLocaleTimeString([], { hourCycle: "h23" });

export function Time({ at, label = timeOfDay(at) }: { at: string; label?: string }) {
  return (
    <time dateTime={at} title={new Date(at).toLocaleString()}>
      {label}
    </time>
  );
}
