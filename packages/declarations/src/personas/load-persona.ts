import { dirname } from "node:path";
import type { Diagnostic } from "@troupe/core";
import type { FileKind, ParseCache } from "../files/load-file.js";
import { loadUnlessUnchanged } from "../files/unchanged-file.js";
import type { Declaration, Origin, Persona } from "../persona.js";
import { inFile } from "../problem.js";
import type { PersonaEntry } from "../team/entry.js";
import type { ParsedPersona } from "./parsed.js";
import { placementWarnings } from "./placement.js";

const KINDS: Record<Declaration["form"], FileKind<ParsedPersona>> = {
  skill: {
    name: "skill",
    parse: async (text) => (await import("./parse-skill.js")).parseSkill(text),
  },
  yaml: {
    name: "older",
    parse: async (text) => (await import("./parse-older.js")).parseOlder(text),
  },
};

export async function loadPersona(
  file: string,
  form: Declaration["form"],
  origin: Origin,
  cache: ParseCache | undefined,
): Promise<{ entries: PersonaEntry[]; diagnostics: Diagnostic[] }> {
  const read = await loadUnlessUnchanged(file, KINDS[form], cache);
  if (!read.value) return { entries: [], diagnostics: inFile(file, read.problems) };
  const { parsed, hash, text } = read.value;
  const { value, claim, callers = [], routes = [], subjects, places, problems } = parsed;
  if (!claim) return { entries: [], diagnostics: inFile(file, problems) };

  const folder = dirname(file);
  const declaration = { file, folder, form, origin, hash, ...value?.passedThrough };
  const persona = value && personaOf(value, declaration, text);
  const misplaced = value && form === "skill" ? placementWarnings(claim, folder) : [];
  return {
    entries: [{ kind: "persona", claim, file, value: persona, callers, routes, subjects, places }],
    diagnostics: inFile(file, [...problems, ...misplaced]),
  };
}

/** Most commands read no body, so it is fetched when it is asked for. */
function personaOf(
  { profile, body }: NonNullable<ParsedPersona["value"]>,
  declaration: Declaration,
  text: () => string,
): Persona {
  const lazy = {
    get body() {
      return typeof body === "string" ? body : text().slice(body.start);
    },
    declaration,
  };
  return Object.assign(lazy, profile);
}
