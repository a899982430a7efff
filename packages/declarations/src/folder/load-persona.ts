import { basename, dirname, parse } from "node:path";
import { type Diagnostic, lazyField } from "@troupe/core";
import type { Declaration, Origin, Persona } from "../domain/persona.js";
import { type FileKind, loadUnlessUnchanged, type ParseCache } from "../files/parse-cache.js";
import { type CompactPersona, DEFAULTS, withoutDefaults } from "../personas/parsed.js";
import { inFile, type Mention, type Problem, quoted, warning } from "../problems/problem.js";
import type { PersonaEntry } from "./entry.js";

const KINDS: Record<"skill" | "yaml", FileKind<CompactPersona>> = {
  skill: {
    name: "skill",
    parse: async (text) =>
      withoutDefaults((await import("../personas/parse-persona.js")).parseSkill(text)),
  },
  yaml: {
    name: "older",
    parse: async (text) =>
      withoutDefaults((await import("../personas/parse-persona.js")).parseOlder(text)),
  },
};

/** An agent may take its name from its file, so that name is part of the cache's key. */
const agentKind = (fileName: string): FileKind<CompactPersona> => ({
  name: `agent:${fileName}`,
  parse: async (text) =>
    withoutDefaults((await import("../agents/parse-agent.js")).parseAgent(text, fileName)),
});

export async function loadPersona(
  file: string,
  form: Declaration["form"],
  origin: Origin,
  cache: ParseCache | undefined,
): Promise<{ entries: PersonaEntry[]; diagnostics: Diagnostic[] }> {
  const kind = form === "agent" ? agentKind(parse(file).name) : KINDS[form];
  const read = await loadUnlessUnchanged(file, kind, cache);
  if (!read.value) return { entries: [], diagnostics: inFile(file, read.problems) };
  const { parsed, hash, text } = read.value;
  const {
    value,
    identifier,
    callers = [],
    listedChannels = [],
    subjects,
    places,
    problems,
  } = parsed;
  if (!identifier) return { entries: [], diagnostics: inFile(file, problems) };

  const folder = dirname(file);
  const declaration = { file, folder, form, origin, hash, ...value?.passedThrough };
  const persona = value && personaOf(value, declaration, text);
  const misplaced = value && form === "skill" ? folderNameWarnings(identifier, folder) : [];
  return {
    entries: [
      {
        kind: "persona",
        identifier,
        file,
        value: persona,
        callers,
        listedChannels,
        subjects,
        places,
        commissionSigns: parsed.commissionSigns,
        model: parsed.model,
      },
    ],
    diagnostics: inFile(file, [...problems, ...misplaced]),
  };
}

const withBody = lazyField("body");

/** Most commands read no body, so it is fetched when it is asked for. */
function personaOf(
  { profile, body }: NonNullable<CompactPersona["value"]>,
  declaration: Declaration,
  text: () => string,
): Persona {
  const persona = Object.assign({ declaration }, DEFAULTS, profile);
  return withBody(persona, () =>
    typeof body === "string" ? body : text().slice(body.start),
  ) as Persona;
}

/**
 * The Agent Skills rule that a name matches its folder. It depends on the path, so it is not
 * cached.
 */
function folderNameWarnings(identifier: Mention, folder: string): Problem[] {
  const name = basename(folder);
  if (name === identifier.name || name.normalize() === identifier.name.normalize()) return [];
  const msg = `The name ${quoted(identifier.name)} is not the folder's, ${quoted(name)}, as the Agent Skills rule asks.`;
  return [warning("name_differs_from_folder", identifier, msg, "Rename one to match the other.")];
}
