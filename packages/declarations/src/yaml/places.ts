import type { Position } from "../problem.js";
import type { Path, YamlSource } from "./source.js";

/** Where the keys of a map are written, for a problem that only the whole team shows. */
export type Places = Partial<Record<string, Position>>;

export function placesAt(source: YamlSource, path: Path): Places {
  return Object.fromEntries(source.keys(path).map((key) => [key, source.keyAt([...path, key])]));
}
