import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Diagnostic } from "@troupe/core";
import type { Rule, RuleGuard } from "../domain/rule.js";
import { ADDED_RULES } from "../domain/sharing.js";
import type { Capability, Connection, JsonSchema, Workflow } from "../domain/workflow.js";
import type { ParseCache } from "../files/parse-cache.js";
import { byPlace, type Checked, error, hasErrors, START, warning } from "../problems/problem.js";
import { staleOverride, unknownRoot, unknownSubject } from "../rules/subjects.js";
import {
  linkWorkflow,
  type Names,
  PROXY,
  proxyWorkflow,
  unknownNames,
} from "../workflows/link-workflow.js";
import type { Findings } from "../workflows/reader.js";
import { type Definition, MAP_NAMES } from "./declared.js";
import { declaredIn, definitionsOf, type Sources } from "./definitions.js";
import { GatewayReader, withIncludes } from "./reader.js";
import { loadFilesIn, loadRepos } from "./repos.js";

/** Everything `gateway.yaml` declares or loads, and everything that is wrong with it. */
export interface Gateway {
  /** Absolute, whether or not it exists. */
  file: string;
  /** Whether it is missing, or holds nothing but comments. */
  isBlank: boolean;
  /** That file, every file it loads, and the repository folders whose new files it would load. */
  files: string[];
  /** Keyed and sorted by full subject. A definition with an error is in none of these maps. */
  rules: ReadonlyMap<string, Rule>;
  /** Each has full subjects, and includes the connections that it names. */
  workflows: ReadonlyMap<string, Workflow>;
  connections: ReadonlyMap<string, Connection>;
  capabilities: ReadonlyMap<string, Capability>;
  /** The top-level guards, which bind every persona. */
  guards: RuleGuard[];
  /** The positions of the top-level guards that hold tool calls. */
  callGuards: Pick<Diagnostic, "file" | "line" | "column">[];
  /** The workflows' JSON Schemas with their positions. This package does not compile them. */
  schemas: ({ schema: JsonSchema } & Pick<Diagnostic, "file" | "line" | "column">)[];
  diagnostics: Diagnostic[];
}

export interface GatewayOptions {
  root: string;
  /** Relative to `root`. Unlike the default, `gateway.yaml`, it must exist. */
  file?: string;
  /** What `~/` stands for. */
  home: string | undefined;
  cache?: ParseCache;
  /** The declarations folder, which holds the added rules. Default: `.nxs-personas` in `root`. */
  folder?: string;
  /** For somebody else's files: none outside this folder is read. It must hold no link. */
  within?: string;
}

/** Reads a workspace's rules and workflows. A user's mistake is never thrown: it is among the diagnostics. */
export async function loadGateway(options: GatewayOptions): Promise<Gateway> {
  const file = resolve(options.root, options.file ?? "gateway.yaml");
  const reader = new GatewayReader(options.home, options.cache, options.within);
  const top = await reader.gatewayFile(file, () => {
    if (options.file !== undefined) reader.report(file, NO_CONFIG);
  });
  if (!top && options.file === undefined) await checkOtherSpelling(reader, options);
  const added = join(options.folder ?? resolve(options.root, ".nxs-personas"), ADDED_RULES);
  const local = [
    ...(await loadFilesIn(reader, added)),
    ...(top ? await withIncludes(reader, top) : []),
  ];
  const sources = { local, repos: await loadRepos(reader, local) };
  // A file that failed to load may define names that others use, so unknown names go unreported.
  const allFilesLoaded = !hasErrors(reader.diagnostics);

  const skills = await definitionsOf(reader, sources, "skills");
  const workflowDefinitions = await definitionsOf(reader, sources, "workflows");
  const connectionDefinitions = await definitionsOf(reader, sources, "connections");
  const scriptDefinitions = await definitionsOf(reader, sources, "scripts");
  const capabilityDefinitions = await definitionsOf(reader, sources, "capabilities");
  const strict = local.findLast(({ declared }) => declared.strict !== undefined)?.declared.strict;
  if (allFilesLoaded) checkLocalMentions(reader, sources, skills);

  const rules = validDefinitions(reader, skills, (rule, { id, entry, file }) => ({
    value: { subject: id, ...rule, source: rule.source ?? file.path },
    problems: unknownRoot(entry, strict ?? true),
  }));
  const connections = validDefinitions(reader, connectionDefinitions, (value) => ({
    value,
    problems: [],
  }));
  const scripts = validDefinitions(reader, scriptDefinitions, (script, { id, file }) => ({
    value: { subject: id, ...script, source: script.source ?? file.path },
    problems: [],
  }));
  const parsedCapabilities = validDefinitions(reader, capabilityDefinitions, (value) => ({
    value,
    problems: [],
  }));

  const names: Names = {
    rules: skills,
    workflows: workflowDefinitions,
    scripts,
    connections,
    capabilities: parsedCapabilities,
  };
  const ifKnown = <T>(id: string, findings: Findings, value: T): Checked<T> => {
    const problems = unknownNames(names, id, findings);
    return allFilesLoaded || !hasErrors(problems) ? { value, problems } : { problems: [] };
  };
  const capabilities = validDefinitions(reader, capabilityDefinitions, (parsed, { id }) => {
    const { title, description, tags } = parsed;
    return ifKnown(id, parsed, { id, title, description, tags });
  });
  const workflows = validDefinitions(reader, workflowDefinitions, (parsed, { id, entry, file }) => {
    const onFault = (feature: string) => {
      const msg = `This workflow cannot be started without ${feature}.`;
      reader.report(file.path, warning("UNSUPPORTED_FEATURE", entry, msg, "Change that executor."));
    };
    return ifKnown(id, parsed, linkWorkflow(names, id, parsed, onFault));
  });
  const exposed = local.flatMap(({ path, declared }) =>
    declared.exposed.map((value) => ({ value, file: path })),
  );
  for (const { value, file } of exposed) reader.report(file, ...ifKnown(PROXY, value, 0).problems);
  if (exposed.length > 0 && !workflows.has(PROXY))
    workflows.set(PROXY, linkWorkflow(names, PROXY, proxyWorkflow(exposed.map((it) => it.value))));

  const withSchemas = [...workflowDefinitions.values(), ...capabilityDefinitions.values()].map(
    ({ entry, file }) => ({ value: entry.value, file: file.path }),
  );
  return {
    file,
    isBlank: !top || top.declared.isEmpty,
    files: [...reader.paths],
    rules,
    workflows,
    connections,
    capabilities,
    guards: local.flatMap(({ declared }) => declared.guards.map(({ guard }) => guard)),
    callGuards: local.flatMap(({ path: file, declared }) =>
      declared.guards.flatMap(({ guard, subject }) => (guard.before ? { ...subject, file } : [])),
    ),
    schemas: [...withSchemas, ...exposed].flatMap(({ value, file }) =>
      (value?.schemas ?? []).map((schema) => ({ ...schema, file })),
    ),
    diagnostics: byPlace(reader.diagnostics),
  };
}

const NO_CONFIG = error(
  "CONFIG_NOT_FOUND",
  START,
  "There is no such file.",
  "Check the path that was given as the config.",
);

/** A `gateway.yml` may be another program's, so it is an error only if it declares something of ours. */
async function checkOtherSpelling(reader: GatewayReader, { root, home, cache }: GatewayOptions) {
  const path = resolve(root, "gateway.yml");
  const file = existsSync(path) && (await new GatewayReader(home, cache).gatewayFile(path));
  const keys = [...MAP_NAMES, "guards", "repos", "include"] as const;
  if (!file || keys.every((key) => file.declared[key].length === 0)) return;
  const msg = "This file is not read, so none of its rules and guards would hold.";
  reader.report(path, error("MISNAMED_CONFIG", START, msg, "Rename it to gateway.yaml."));
}

/** Completes each definition, and keeps those that have no error. */
function validDefinitions<T, Result>(
  reader: GatewayReader,
  definitions: ReadonlyMap<string, Definition<T>>,
  complete: (value: T, definition: Definition<T>) => Checked<Result>,
): Map<string, Result> {
  const kept = new Map<string, Result>();
  for (const [id, definition] of definitions) {
    if (!definition.entry.value) continue;
    const { value, problems } = complete(definition.entry.value, definition);
    reader.report(definition.file.path, ...problems);
    if (value && !hasErrors(problems)) kept.set(id, value);
  }
  return kept;
}

function checkLocalMentions(
  reader: GatewayReader,
  { local, repos }: Sources,
  skills: ReadonlyMap<string, unknown>,
): void {
  const offered = MAP_NAMES.flatMap((map) => declaredIn(repos, map).map(({ id }) => id));
  for (const { path, declared } of local) {
    reader.report(
      path,
      ...declared.guards.flatMap(({ guard, subject }) =>
        guard.subject ? unknownSubject(skills, subject) : [],
      ),
      ...declared.overrides.flatMap((mention) => staleOverride(mention, offered)),
    );
  }
}
