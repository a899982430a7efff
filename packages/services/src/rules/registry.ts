import { type Diagnostic, onceEach, TroupeError, throwOnErrors } from "@troupe/core";
import type { Gateway } from "@troupe/declarations/rules";
import { type Registry, registryOf } from "@troupe/registry";
import { commitFact, type Declarations, readGateway } from "@troupe/workspace";
import type { TeamCaller } from "../calls/callers.js";
import type { RegistryLoad } from "./api.js";

/** The stream in which reloads are logged. */
export const GATEWAY = "gateway";

interface Loaded {
  registry?: Registry;
  /** Loads take turns, so that a slow one never replaces a later one. */
  turn: Promise<unknown>;
}

const loadedFrom = onceEach((_: Declarations): Loaded => ({ turn: Promise.resolve() }));

/** The registry of an open workspace. It fails while the files have an error and none has loaded. */
export async function currentRegistry(declarations: Declarations): Promise<Registry> {
  const { registry } = loadedFrom(declarations);
  return registry ?? swap(declarations, async (current) => current ?? load(declarations));
}

/** Replaces it with the files as they are now. If they have an error, this fails and the old one stays. */
export async function reload({ storage, caller, declarations }: TeamCaller): Promise<RegistryLoad> {
  const replaces = loadedFrom(declarations).registry !== undefined;
  const registry = await swap(declarations, async (current) => {
    const next = await load(declarations);
    if (!next.isBlank || !current || current.isBlank) return next;
    // A file is missing or empty for a moment while an editor saves it or git switches branches.
    const msg = `${next.file} is missing or empty. To drop all its rules and workflows, write {} in it.`;
    throw new TroupeError("validation", "invalid_config", msg);
  });
  const { file, rules, workflows } = registry;
  const diagnostics = [...registry.diagnostics, ...(await schemaProblems(registry))];
  const loaded = { file, rules: rules.size, workflows: workflows.size };
  // A first load changes nothing that anybody has seen, so it is not logged.
  if (replaces) {
    const fact = { type: "config.reloaded", ...loaded };
    commitFact(storage, { stream: GATEWAY, author: caller.name, fact });
  }
  return { ...loaded, diagnostics };
}

function swap(declarations: Declarations, next: (current?: Registry) => Promise<Registry>) {
  const loaded = loadedFrom(declarations);
  const swapped = loaded.turn.then(async () => {
    loaded.registry = await next(loaded.registry);
    return loaded.registry;
  });
  loaded.turn = swapped.catch(() => {});
  return swapped;
}

async function load(declarations: Declarations): Promise<Registry> {
  const gateway = await readGateway(declarations);
  throwOnErrors("invalid_config", gateway.diagnostics);
  return registryOf(gateway);
}

/** Each schema that would refuse its workflow's start. The compiler is loaded only if there is one to try. */
export async function schemaProblems({ schemas }: Gateway): Promise<Diagnostic[]> {
  if (schemas.length === 0) return [];
  const { schemaFault } = await import("@troupe/workflows");
  const problems = schemas.flatMap(({ schema, ...place }): Diagnostic[] => {
    const fault = schemaFault(schema);
    if (fault === undefined) return [];
    const msg = `This is not a JSON Schema, so its workflow cannot be started: ${fault}.`;
    const remedy = "Write it as draft 2020-12, or name draft-07 in $schema.";
    return [{ severity: "warning", code: "INVALID_SCHEMA", ...place, msg, remedy }];
  });
  return problems.sort((a, b) => a.file.localeCompare(b.file) || a.line - b.line);
}
