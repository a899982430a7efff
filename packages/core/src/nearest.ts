import { closest, distance } from "fastest-levenshtein";

/** The candidate that a misspelt word most likely meant, if one is close enough. */
export function nearest(word: string, candidates: readonly string[]): string | undefined {
  if (candidates.length === 0) return undefined;
  const typed = word.toLowerCase();
  const best = closest(typed, candidates);
  return distance(typed, best.toLowerCase()) <= Math.max(2, word.length / 3) ? best : undefined;
}
