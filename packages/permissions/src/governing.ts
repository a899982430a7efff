import { basename, join } from "node:path";
import type { Access } from "./access.js";
import { fold, namesBelow } from "./paths.js";

/** Git, Claude Code and Troupe each honour these in a subfolder too. */
const AT_ANY_DEPTH = [".git", ".claude", ".nxs-personas", "nxs.yaml"];

/**
 * The folded names that make a path in the workspace govern the personas. A rule must spell out
 * each of them to permit a write; an ordinary path has none.
 */
export function governingNames(access: Access, path: string): string[] {
  const { root, folder, governing = [] } = access;
  const nested = (namesBelow(root, path) ?? [])
    .map(fold)
    .filter((name) => AT_ANY_DEPTH.includes(name));
  // The persona's folder may be linked in from anywhere; under its usual name it is covered.
  const places = [join(root, "gateway.yaml"), ...governing, ...(nested.length ? [] : [folder])];
  const holding = places.filter(
    (place) => namesBelow(root, place)?.length && namesBelow(fold(place), fold(path)),
  );
  return [...nested, ...holding.map((place) => fold(basename(place)))];
}
