import { formatDuration } from "@troupe/core";

/** How long ago an RFC 3339 instant was, such as `3m 5s`. */
export function age(instant: string, now: number): string {
  return formatDuration(now - Date.parse(instant));
}
