import type { Mention } from "../problem.js";
import type { RuleBindings, RuleGuard } from "../rules/rule.js";
import { mentionAt } from "../yaml/check.js";
import type { Path, YamlSource } from "../yaml/source.js";

export function bindingsOf(fields: {
  skills?: string[] | null;
  guards?: RuleGuard[] | null;
}): RuleBindings {
  const { skills, guards } = fields;
  return {
    ...(skills?.length && { skills: [...new Set(skills)] }),
    ...(guards?.length && { guards }),
  };
}

/** Every subject under the `skills` and `guards` of the map at `path`. */
export function subjectsAt(source: YamlSource, path: Path): Mention[] {
  const places = [
    ...source.items([...path, "skills"]),
    ...source.items([...path, "guards"]).map((guard) => [...guard, "subject"]),
  ];
  return places.flatMap((place) => mentionAt(source, place) ?? []);
}
