import { basename } from "node:path";
import type { Diagnostic } from "@troupe/core";
import type { ModelName, Profile, Stage } from "../domain/persona.js";
import type { Settings } from "../domain/settings.js";
import type { ParseCache } from "../files/parse-cache.js";
import type { Entry, PersonaEntry } from "../folder/entry.js";
import type { Folder } from "../folder/load-folder.js";
import { loadPersona } from "../folder/load-persona.js";
import { DOCUMENT } from "../folder/unread-files.js";
import { inFile, type Mention, quoted, warning } from "../problems/problem.js";

/** The errors that a declaration would cause in this team. */
export type ErrorsOf = (entry: Entry) => Diagnostic[];

/**
 * The workspace's own folder with the imported agents added. An agent with an error is left out entirely, so that
 * it never runs with a restriction missing. Its errors become warnings.
 */
export async function withAgents(
  own: Folder,
  files: readonly string[],
  team: { settings: Settings; errorsOf: ErrorsOf },
  cache: ParseCache | undefined,
): Promise<Folder> {
  if (files.length === 0) return own;
  const entries = new Map(own.entries);
  const unread = [...own.unread];
  const diagnostics = [...own.diagnostics];
  for (const file of files) {
    const loaded = await loadPersona(file, "agent", "workspace", cache);
    const [entry] = loaded.entries;
    const name = entry?.identifier.name ?? basename(file).replace(/\.md$/i, "");
    if (own.entries.has(name) || (!entry && DOCUMENT.test(name))) continue;

    const found = [...loaded.diagnostics];
    if (entry?.value) {
      found.push(...chooseModel(entry, entry.value, team.settings), ...team.errorsOf(entry));
    }
    const errors = found.filter(({ severity }) => severity === "error");
    const causes = errors.map((cause) => leftOut(cause, "The agent"));
    const first = entries.get(name);
    if (causes[0]) {
      unread.push({ name, cause: causes[0] });
      diagnostics.push(...causes);
    } else if (entry && first) {
      diagnostics.push(secondOfItsName(entry.identifier, file, first.file));
    } else if (entry) {
      entries.set(name, entry);
      diagnostics.push(...found);
    }
  }
  return { entries, unread, diagnostics };
}

/** An error in an imported file becomes a warning: only what that file declares is left out. */
export function leftOut(cause: Diagnostic, what: string): Diagnostic {
  if (cause.severity !== "error") return cause;
  return { ...cause, severity: "warning", msg: `${cause.msg} ${what} is left out.` };
}

export function secondOfItsName(at: Mention, file: string, first: string): Diagnostic {
  const msg = `${quoted(at.name)} is imported from ${first}, so this one is left out.`;
  return { ...warning("duplicate_name", at, msg, "Rename one of the two."), file };
}

const STAGE_OF: Record<ModelName, Stage> = {
  haiku: "intern",
  sonnet: "junior",
  opus: "senior",
  fable: "principal",
};

const FAMILY = /^(?:claude-.*)?(haiku|sonnet|opus|fable)(?:-.*)?$/;

/**
 * Agents are written for Claude, and each Claude model belongs to a stage. If the workspace gives that stage
 * another provider's model, the agent runs on that model.
 */
function chooseModel({ model, file }: PersonaEntry, persona: Profile, { models }: Settings) {
  const named = model?.name.toLowerCase().replace(/\[1m\]$/, "");
  if (!model || !named || named === "inherit" || named === "default") return [];
  const family = FAMILY.exec(named)?.[1] as ModelName | undefined;
  if (!family) {
    const msg = `${quoted(model.name)} is not one of Claude's models, so the persona runs on the default one.`;
    const remedy = 'Choose its model with "nxs: {stage: STAGE}", and "models" in nxs.yaml.';
    return inFile(file, [warning("not_imported", model, msg, remedy)]);
  }
  const stage = STAGE_OF[family];
  if (models[family]) persona.model = family;
  else if (models[stage].includes("/")) persona.stage = stage;
  else persona.model = named;
  return [];
}
