import type { Checked } from "../problem.js";
import type { Path, YamlSource } from "../yaml/source.js";
import type { Entry, MapName, Values } from "./declared.js";
import { parseSkill } from "./parse-skill.js";

type Parser<T> = (source: YamlSource, path: Path) => Checked<T> & Pick<Entry<T>, "subjects">;

const PARSERS: { [Name in MapName]: Parser<Values[Name]> } = {
  skills: parseSkill,
  workflows: (source, path) => ({ value: source.value(path), problems: [] }),
  connections: (source, path) => ({ value: source.value(path), problems: [] }),
};

export function parseEntry<Name extends MapName>(
  source: YamlSource,
  map: Name,
  name: string,
): Entry<Values[Name]> {
  return { name, ...source.keyAt([map, name]), ...PARSERS[map](source, [map, name]) };
}
