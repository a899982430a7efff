import { basename } from "node:path";
import type { Diagnostic } from "@troupe/core";
import { SKILL_TOOL, type Skill, skillName } from "../domain/skill.js";
import type { Entry } from "../folder/entry.js";
import type { ImportedSkill } from "../imports/load-imports.js";
import { didYouMean, inFile, type Position, quoted, warning } from "../problems/problem.js";

/** Resolves each persona's skills to exact names, without the denied ones. Returns the skills that any persona has. */
export function linkSkills(
  entries: readonly Entry[],
  imported: ReadonlyMap<string, ImportedSkill>,
): { skills: Skill[]; diagnostics: Diagnostic[] } {
  const all = [...imported.values()];
  const usable = all.filter(({ isManual }) => !isManual).map(({ name }) => name);
  // Claude Code calls a skill by its folder's name too.
  const known = new Map([...all.map((it) => [basename(it.folder), it] as const), ...imported]);
  const used = new Set<string>();
  const diagnostics: Diagnostic[] = [];

  for (const { kind, value: persona, file, identifier, places } of entries) {
    if (kind !== "persona" || !persona || !(persona.uses ?? persona.preloads)) continue;
    const resolve = (references: readonly string[], at: Position = identifier) =>
      references.flatMap((reference) => {
        const skill = known.get(skillName(reference, (name) => known.has(name)));
        if (skill && !skill.isManual) return skill.name;
        diagnostics.push(...inFile(file, [lacking(reference, skill, usable, at)]));
        return [];
      });
    const keep = (names: string[]) => {
      for (const name of names) used.add(name);
      return names.length > 0 ? [...new Set(names)] : undefined;
    };
    const { uses = [], preloads = [], deny = [] } = persona;
    const named = uses === "all" ? usable : resolve(uses, places?.uses ?? places?.tools);
    const denied = deny.flatMap(deniedSkills);
    const isDenied = (name: string) =>
      [name, basename(imported.get(name)?.folder ?? name)].some((one) =>
        denied.some((pattern) => pattern.test(one)),
      );
    persona.uses = keep(named.filter((name) => !isDenied(name)));
    persona.preloads = keep(resolve(preloads, places?.preloads).filter((name) => !isDenied(name)));
  }
  const skills = all.filter(({ name }) => used.has(name)).map(({ isManual: _, ...skill }) => skill);
  return { skills, diagnostics };
}

function lacking(name: string, manual: Skill | undefined, usable: string[], at: Position) {
  const [why, remedy] = manual
    ? ["only a person may call on it", `Remove "disable-model-invocation" from ${manual.file}.`]
    : [
        "no skill of that name is imported",
        `${didYouMean(name, usable)}List its folder under "import.skills" in nxs.yaml.`,
      ];
  return warning("unknown_skill", at, `The persona runs without ${quoted(name)}: ${why}.`, remedy);
}

/** The names that a deny rule covers, such as `Skill`, `Skill(deploy *)` or `Skill(plugin:deploy-*)`. */
function deniedSkills(rule: string): RegExp[] {
  const [, tool, pattern = ""] = /^([^(]*)(?:\(\s*(.*?)(?:[ :]\*)?\s*\))?$/s.exec(rule) ?? [];
  if (tool !== SKILL_TOOL && tool !== "*") return [];
  return [pattern || "*", skillName(pattern, () => false)].map((glob) => {
    const parts = glob.split("*").map((part) => part.replace(/\W/g, "\\$&"));
    return new RegExp(`^${parts.join(".*")}$`, "i");
  });
}
