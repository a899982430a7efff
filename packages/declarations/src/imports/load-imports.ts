import { lstatSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import type { Diagnostic } from "@troupe/core";
import type { Imports, McpServer } from "../domain/settings.js";
import type { Skill } from "../domain/skill.js";
import {
  type FileKind,
  loadFile,
  loadUnlessUnchanged,
  type ParseCache,
} from "../files/parse-cache.js";
import { inFile, quoted, START, warning } from "../problems/problem.js";
import { runtimeSettings, type SettingsFile } from "../settings/load-settings.js";
import { findAgents, findServerLists, findSkills, holds, targetOf } from "./find-imports.js";
import { leftOut, secondOfItsName } from "./load-agents.js";
import type { parseServers } from "./parse-servers.js";
import type { ParsedSkill } from "./parse-skill.js";

/** What `import` in `nxs.yaml` leads to. None of its diagnostics is an error. */
export interface Imported {
  agentFiles: string[];
  skills: Map<string, ImportedSkill>;
  servers: Record<string, McpServer>;
  /** The files and folders in which a change would change the team, whether or not they exist. */
  paths: string[];
  diagnostics: Diagnostic[];
}

export type ImportedSkill = Skill & { isManual: boolean };

export async function loadImports(
  { file, settings, places }: SettingsFile,
  home: string | undefined,
  cache: ParseCache | undefined,
): Promise<Imported> {
  const root = dirname(file);
  const declared = (kind: keyof Imports) =>
    (settings.import?.[kind] ?? []).map((path) =>
      resolve(root, path.replace(/^~(?=\/|$)/, home ?? "~")),
    );
  const agents = findAgents(declared("personas"), root);
  const skillFiles = findSkills(declared("skills"), root);
  const serverFiles = findServerLists(declared("mcp"));
  const skills = await loadSkills(skillFiles.files, cache);
  const servers = await loadServers(serverFiles.files, cache);

  const all = [...declared("personas"), ...declared("skills"), ...declared("mcp")];
  const missing = all.filter(isMissing).map((path) => {
    const msg = `There is nothing to import at ${quoted(path)}.`;
    return warning(
      "missing_import",
      places?.import ?? START,
      msg,
      "Correct the path, or remove it.",
    );
  });
  const targets = [agents, skillFiles, serverFiles].flatMap(({ targets }) => targets);
  return {
    agentFiles: agents.files,
    skills: skills.byName,
    servers: servers.byName,
    paths: [...new Set([...all, ...targets])].filter((path) => !holds(path, root)),
    diagnostics: [
      ...inFile(file, missing),
      ...[...agents.diagnostics, ...skillFiles.diagnostics].map((it) => leftOut(it, "It")),
      ...skills.diagnostics,
      ...servers.diagnostics,
    ],
  };
}

function isMissing(path: string): boolean {
  try {
    return !lstatSync(path);
  } catch {
    return true;
  }
}

const SKILL: FileKind<ParsedSkill> = {
  name: "imported-skill",
  parse: async (text) => (await import("./parse-skill.js")).parseImportedSkill(text),
};

async function loadSkills(files: readonly string[], cache: ParseCache | undefined) {
  const byName = new Map<string, ImportedSkill>();
  const diagnostics: Diagnostic[] = [];
  for (const path of files) {
    const read = await loadUnlessUnchanged(path, SKILL, cache);
    const problems = read.value?.parsed.problems ?? read.problems;
    diagnostics.push(...inFile(path, problems).map((it) => leftOut(it, "The skill")));
    if (!read.value?.parsed.value) continue;
    const { hash, text } = read.value;
    const { name = basename(dirname(path)), bodyStart, ...fields } = read.value.parsed.value;
    const first = byName.get(name);
    // Projects keep a copy of a skill for each of their tools, so only a copy that differs is reported.
    if (first && first.hash !== hash)
      diagnostics.push(secondOfItsName({ ...START, name }, path, first.file));
    if (first) continue;
    const [file, folder] = [targetOf(path) ?? path, targetOf(dirname(path)) ?? dirname(path)];
    byName.set(name, { name, ...fields, file, folder, hash, body: () => text().slice(bodyStart) });
  }
  return { byName, diagnostics };
}

const SERVERS: FileKind<ReturnType<typeof parseServers>> = {
  name: "servers",
  parse: async (text) => (await import("./parse-servers.js")).parseServers(text),
};

/** Of two servers of one name, the earlier file's is taken. */
async function loadServers(files: readonly string[], cache: ParseCache | undefined) {
  let byName: Record<string, McpServer> = {};
  const diagnostics: Diagnostic[] = [];
  for (const file of files) {
    const read = await loadFile(file, SERVERS, cache);
    const { value, problems } = read.value?.parsed ?? { problems: read.problems };
    byName = { ...runtimeSettings({ mcp_servers: value }).mcpServers, ...byName };
    diagnostics.push(...inFile(file, problems).map((it) => leftOut(it, "The file")));
  }
  return { byName, diagnostics };
}
