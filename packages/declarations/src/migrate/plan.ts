import { existsSync, lstatSync } from "node:fs";
import { join } from "node:path";
import type { Diagnostic } from "@troupe/core";
import { loadFile } from "../files/parse-cache.js";
import { type DeclarationFile, findFiles } from "../folder/find-files.js";
import { loadDeclarations } from "../folder/load-folder.js";
import {
  error,
  inFile,
  type Mention,
  type Problem,
  quoted,
  START,
  warning,
} from "../problems/problem.js";
import { type Action, addingNotes, modeOf, stateOf, writing } from "./actions.js";
import { type Rewrite, refused } from "./rewrite.js";
import { rewriteChannels } from "./rewrite-channels.js";
import { rewritePersona } from "./rewrite-persona.js";

export interface MigrationPlan {
  files: { from: string; to: string[]; leftOut: string[] }[];
  /** If any of these is an error, no action may be carried out. */
  diagnostics: Diagnostic[];
  /** An old file is removed only once all that replaces it is in place. */
  actions: Action[];
}

/** The file that declares each name, and the name declared at each case-folded path. */
interface Owners {
  files: Map<string, string>;
  names: Map<string, string>;
}

/** Plans the rewrite of a folder in the newer form, without changing any file. */
export async function planMigration(folder: string): Promise<MigrationPlan> {
  const found = findFiles(folder);
  const isOlder = ({ form }: DeclarationFile) => form === "yaml" || form === "channel-list";
  const owners = await ownersOf(found.files.filter((file) => !isOlder(file)));
  const diagnostics = found.diagnostics.filter(({ severity }) => severity === "error");
  const plan: MigrationPlan = { files: [], diagnostics, actions: [] };

  for (const { file, form } of found.files.filter(isOlder)) {
    if (lstatSync(file).isSymbolicLink()) {
      diagnostics.push(...inFile(file, [LINK_KEPT]));
      continue;
    }
    const { outputs, heading, leftOut, problems } = await rewriteOf({ file, form });
    const mode = modeOf(file);
    const to: string[] = [];
    for (const { identifier, path, text } of outputs) {
      const target = join(folder, ...path);
      const state = stateOf(target, text);
      const conflicting = state === "taken" ? target : reserve(owners, identifier.name, target);
      if (conflicting) problems.push(conflict(identifier, conflicting));
      if (state === "free") plan.actions.push(...writing(target, text, mode));
      to.push(target);
    }
    if (heading) {
      const readme = join(folder, "channels", "README.md");
      plan.actions.push(...addingNotes(readme, heading, mode));
      to.push(readme);
    }
    plan.actions.push({ type: "remove", file });
    plan.files.push({ from: file, to, leftOut });
    diagnostics.push(...inFile(file, problems));
  }
  return plan;
}

async function rewriteOf({ file, form }: DeclarationFile): Promise<Rewrite> {
  const rewrite = form === "yaml" ? rewritePersona : rewriteChannels;
  const kind = { name: "rewrite", parse: async (text: string) => rewrite(text) };
  const { value, problems } = await loadFile(file, kind, undefined);
  return value?.parsed ?? refused(problems);
}

async function ownersOf(files: DeclarationFile[]): Promise<Owners> {
  const owners: Owners = { files: new Map(), names: new Map() };
  for (const found of files) {
    for (const { identifier } of (await loadDeclarations(found, "workspace")).entries) {
      owners.files.set(identifier.name, found.file);
      owners.names.set(foldedPath(found.file), identifier.name);
    }
  }
  return owners;
}

/** Reserves the name for the file, or returns the file that conflicts with it. */
function reserve({ files, names }: Owners, name: string, file: string): string | undefined {
  const holder = names.get(foldedPath(file)) ?? name;
  const conflicting = files.get(holder);
  if (conflicting !== undefined && (conflicting !== file || !existsSync(file))) return conflicting;
  files.set(name, file);
  names.set(foldedPath(file), name);
  return undefined;
}

/** Two paths that differ only in case are one file on macOS. */
const foldedPath = (file: string) => file.normalize().toLowerCase();

function conflict(identifier: Mention, conflicting: string): Problem {
  const msg = `${quoted(identifier.name)} cannot be rewritten: something else claims its name or its place, ${conflicting}.`;
  return error("migration_conflict", identifier, msg, "Rename or remove one of the two.");
}

const LINK_KEPT = warning(
  "link_kept",
  START,
  "This is a symbolic link, so it stays as it is: a copy would no longer follow its target.",
  "Migrate the folder that holds its target, and link to the result.",
);
