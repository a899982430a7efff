import { dirname } from "node:path";
import type { Diagnostic } from "@troupe/core";
import { type FileKind, loadFile, type ParseCache } from "../files/load-file.js";
import type { Declaration, Persona } from "../persona.js";
import { error, inFile, type Problem, quoted } from "../problem.js";
import { findSkills } from "./find-skills.js";
import type { Claim, ParsedSkill } from "./parse-skill.js";

type Origin = Declaration["origin"];

const SKILL: FileKind<ParsedSkill> = {
  name: "skill",
  parse: async (text) => (await import("./parse-skill.js")).parseSkill(text),
};

interface Loaded {
  file: string;
  claim?: Claim;
  persona?: Persona;
  problems: Problem[];
}

/** The personas of one folder, sorted by handle. One with an error is left out. */
export async function loadPersonas(
  path: string,
  origin: Origin,
  cache: ParseCache | undefined,
): Promise<{ personas: Persona[]; diagnostics: Diagnostic[] }> {
  const found = findSkills(path);
  const loaded: Loaded[] = [];
  for (const file of found.files) loaded.push(await loadSkill(file, origin, cache));

  const clashes = duplicateNames(loaded);
  const contested = new Set(clashes.map(({ handle }) => handle));
  return {
    personas: loaded
      .flatMap(({ persona }) => (persona && !contested.has(persona.handle) ? [persona] : []))
      .sort((a, b) => (a.handle < b.handle ? -1 : 1)),
    diagnostics: [
      ...found.diagnostics,
      ...loaded.flatMap(({ file, problems }) => inFile(file, problems)),
      ...clashes.map(({ diagnostic }) => diagnostic),
    ],
  };
}

async function loadSkill(file: string, origin: Origin, cache?: ParseCache): Promise<Loaded> {
  const read = await loadFile(file, SKILL, cache);
  if (!read.value) return { file, problems: read.problems };
  const { value, claim, problems } = read.value.parsed;
  if (!value) return { file, claim, problems };

  const { text, hash } = read.value;
  const persona: Persona = {
    ...value.profile,
    declaration: {
      file,
      folder: dirname(file),
      form: "skill",
      origin,
      hash,
      ...value.passedThrough,
    },
    get body() {
      return text().slice(value.bodyStart);
    },
  };
  return { file, claim, persona, problems };
}

function duplicateNames(loaded: readonly Loaded[]): { handle: string; diagnostic: Diagnostic }[] {
  const firstFiles = new Map<string, string>();
  return loaded.flatMap(({ file, claim }) => {
    if (!claim) return [];
    const { handle } = claim;
    const first = firstFiles.get(handle);
    if (first === undefined) {
      firstFiles.set(handle, file);
      return [];
    }
    const msg = `${quoted(handle)} is declared twice: in ${first} and in ${file}.`;
    const problem = error("duplicate_name", claim, msg, "Rename or remove one of the two.");
    return [{ handle, diagnostic: { ...problem, file } }];
  });
}
