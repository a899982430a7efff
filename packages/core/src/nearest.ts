import { closest, distance } from "fastest-levenshtein";

/** The candidate that a misspelt word most likely meant, if one is close enough. Case does not count. */
export function nearest(word: string, candidates: readonly string[]): string | undefined {
  if (candidates.length === 0) return undefined;
  const typed = word.toLowerCase();
  const folded = candidates.map((candidate) => candidate.toLowerCase());
  const best = closest(typed, folded);
  const isClose = distance(typed, best) <= Math.max(2, word.length / 3);
  return isClose ? candidates[folded.indexOf(best)] : undefined;
}
