const UNITS = { w: 604_800_000, d: 86_400_000, h: 3_600_000, m: 60_000, s: 1000 } as const;
const PART = /(\d+(?:\.\d+)?) *([wdhms]) */g;

/** Milliseconds for `90s`, `1.5h` or `1h 30m`; undefined for anything else. */
export function parseDuration(text: string): number | undefined {
  const trimmed = text.trim();
  if (trimmed === "" || trimmed.replace(PART, "") !== "") return undefined;
  let total = 0;
  for (const [, amount, unit] of trimmed.matchAll(PART)) {
    total += Number(amount) * UNITS[unit as keyof typeof UNITS];
  }
  return Math.round(total);
}

/** The two largest units, rounded down: `250ms`, `45s`, `3m 5s`, `2d 4h`. */
export function formatDuration(ms: number): string {
  const units = Object.entries(UNITS);
  const first = units.findIndex(([, size]) => ms >= size);
  if (first === -1) return ms >= 1 ? `${Math.floor(ms)}ms` : "0s";
  let rest = ms;
  return units
    .slice(first, first + 2)
    .flatMap(([unit, size]) => {
      const amount = Math.floor(rest / size);
      rest %= size;
      return amount > 0 ? [`${amount}${unit}`] : [];
    })
    .join(" ");
}

/** How long ago an RFC 3339 instant was, in whole seconds, such as `3m 5s`. */
export function age(instant: string, now: number): string {
  const ms = now - Date.parse(instant);
  return formatDuration(ms - (ms % 1000));
}
