import { Document, isMap, isScalar, isSeq } from "yaml";
import type { Position } from "../problems/problem.js";
import { parseYaml } from "../yaml/parse.js";
import { type Path, YamlSource } from "../yaml/source.js";
import type { DeclaredMaps, Entry, MapName, Values } from "./declared.js";
import { parseMaps } from "./parse-file.js";

/** Merges an entry that several files declare. Each position is the closest match in the last file. */
export function mergeEntry<Name extends MapName>(
  texts: readonly string[],
  map: Name,
  name: string,
): Entry<Values[Name]> {
  const sources = texts.flatMap((text) => parseYaml(text).value ?? []);
  const value = sources.map((source) => entryAt(source, [map, name])).reduce(merge);
  const last = sources.at(-1) as YamlSource;
  const maps: DeclaredMaps = parseMaps(new MergedSource({ [map]: new Map([[name, value]]) }, last));
  return maps[map][0] as Entry<Values[Name]>;
}

/** Plain maps and lists, whose scalars are still nodes: a text such as `1.10` must stay as typed. */
function treeAt(source: YamlSource, path: Path): unknown {
  const node = source.node(path);
  if (isSeq(node)) return source.items(path).map((item) => treeAt(source, item));
  if (!isMap(node)) return node;
  return new Map(source.keys(path).map((key) => [key, treeAt(source, [...path, key])]));
}

/** Maps merge, lists join, and anything else is replaced by the later value. */
function merge(earlier: unknown, later: unknown): unknown {
  if (Array.isArray(earlier) && Array.isArray(later)) return [...earlier, ...later];
  if (!(earlier instanceof Map && later instanceof Map)) return later;
  const merged = new Map(earlier);
  for (const [key, value] of later) merged.set(key, merge(merged.get(key), value));
  return merged;
}

/** An entry that a file names and leaves empty adds nothing. */
function entryAt(source: YamlSource, path: Path): unknown {
  const tree = treeAt(source, path);
  return (isScalar(tree) ? tree.value : tree) === null ? new Map() : tree;
}

class MergedSource extends YamlSource {
  constructor(
    tree: object,
    private readonly last: YamlSource,
  ) {
    super("", new Document(tree, { aliasDuplicateObjects: false }), () => last.keyAt([]));
  }

  override valueAt(path: Path): Position {
    return this.last.valueAt(path);
  }

  override keyAt(path: Path): Position {
    return this.last.keyAt(path);
  }
}
