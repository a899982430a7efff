import type { Diagnostic } from "@troupe/core";
import type { Origin } from "../domain/persona.js";
import type { ParseCache } from "../files/parse-cache.js";
import { error, quoted } from "../problems/problem.js";
import type { Entry } from "./entry.js";
import { type DeclarationFile, findFiles } from "./find-files.js";
import { loadChannels } from "./load-channels.js";
import { loadPersona } from "./load-persona.js";
import { skimSkill } from "./skim-skill.js";
import type { UnreadFile } from "./unread-files.js";

export interface Folder {
  /** By name. Personas and channels are addressed alike, so they share one set of names. */
  entries: Map<string, Entry>;
  /** Each is among the diagnostics too. */
  unread: UnreadFile[];
  diagnostics: Diagnostic[];
}

/** What one folder declares. If a name is declared twice, neither wins. `skims` is set when loading an outline. */
export async function loadFolder(
  path: string,
  origin: Origin,
  cache?: ParseCache,
  skims = false,
): Promise<Folder> {
  const { files, diagnostics, unread = [] } = findFiles(path);
  const entries = new Map<string, Entry>();
  for (const file of files) {
    const skimmed = skims && skimSkill(file, origin, cache);
    const loaded = skimmed
      ? { entries: [skimmed], diagnostics: [] }
      : await loadDeclarations(file, origin, cache);
    for (const diagnostic of loaded.diagnostics) diagnostics.push(diagnostic);
    for (const entry of loaded.entries) {
      const first = entries.get(entry.identifier.name);
      if (first) diagnostics.push(declaredTwice(first, entry));
      entries.set(entry.identifier.name, first ? { ...first, value: undefined } : entry);
    }
  }
  return { entries, unread, diagnostics: [...diagnostics, ...unread.map(({ cause }) => cause)] };
}

export function loadDeclarations(
  { file, form }: DeclarationFile,
  origin: Origin,
  cache?: ParseCache,
): Promise<{ entries: Entry[]; diagnostics: Diagnostic[] }> {
  return form === "skill" || form === "yaml"
    ? loadPersona(file, form, origin, cache)
    : loadChannels(file, form, origin, cache);
}

function declaredTwice(first: Entry, { identifier, file, kind }: Entry): Diagnostic {
  const as = (what: string) => (first.kind === kind ? "" : `as a ${what} `);
  const earlier = first.file === file ? `on line ${first.identifier.line}` : `in ${first.file}`;
  const msg = `${quoted(identifier.name)} is declared twice: ${as(first.kind)}${earlier} and ${as(kind)}in ${file}.`;
  const twoForms = first.kind === kind && isOlder(first.file) !== isOlder(file);
  const remedy = twoForms
    ? "Rename or remove one of the two. If `nxs personas migrate` was cut short, run it again."
    : "Rename or remove one of the two.";
  return { ...error("duplicate_name", identifier, msg, remedy), file };
}

const isOlder = (file: string) => !/(skill\.md|\/channels\/[^/]+)$/i.test(file);

/** A name that the workspace declares hides the user-level one, whichever kind either is. */
export function withUserFolder(own: Folder, user?: Folder): Folder & { shadowed: string[] } {
  if (!user) return { ...own, shadowed: [] };
  return {
    entries: user.entries.size > 0 ? new Map([...user.entries, ...own.entries]) : own.entries,
    shadowed: [...user.entries.keys()].filter((name) => own.entries.has(name)).sort(),
    unread: [...own.unread, ...user.unread],
    diagnostics: [...own.diagnostics, ...user.diagnostics],
  };
}
