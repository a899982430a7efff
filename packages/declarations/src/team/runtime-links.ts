import { type Diagnostic, isAppName, parseMcpName } from "@troupe/core";
import { NAMED_RUNTIMES, type Profile, runtimeKind } from "../domain/persona.js";
import { type Settings, speaksAcp } from "../domain/settings.js";
import type { Entry } from "../folder/entry.js";
import {
  didYouMean,
  error,
  inFile,
  type Position,
  type Problem,
  quoted,
  START,
  warning,
} from "../problems/problem.js";
import type { SettingsFile } from "../settings/load-settings.js";
import { linkDenyRules } from "./deny-links.js";
import { unenforceable } from "./unenforceable.js";

/**
 * Gives each persona the workspace's deny rules, and the workspace's runtime unless it names its own. Then checks
 * what each persona runs on.
 */
export function linkRuntimes(entries: readonly Entry[], source: SettingsFile): Diagnostic[] {
  const { file, settings, places } = source;
  if (!places) return [];
  const diagnostics = inFile(file, unknownRuntime(settings.runtime, places.runtime, settings));
  for (const { kind, value: persona, file, identifier, places = {} } of entries) {
    if (kind !== "persona" || !persona) continue;
    const unknown = unknownRuntime(persona.runtime, places.runtime, settings);
    if (settings.runtime) persona.runtime ??= settings.runtime;
    const problems = [
      ...unknown,
      ...unusedModel(persona, places.model ?? places.stage, settings),
      ...ineffectiveToolRules(persona, places.tools ?? identifier, settings),
    ];
    if (problems.length > 0) diagnostics.push(...inFile(file, problems));
  }
  // This runs before `linkDenyRules` copies the workspace's rules to each persona, so they are reported where they
  // are written.
  const ofLimits = diagnostics.some(({ code }) => code === "unknown_runtime")
    ? []
    : unenforceable(entries, { file, places, declared: settings });
  return [...diagnostics, ...ofLimits, ...linkDenyRules(entries, source)];
}

function unknownRuntime(name: string | undefined, at = START, settings: Settings): Problem[] {
  if (name === undefined || isAppName(name)) return [];
  const known = [...NAMED_RUNTIMES, ...Object.keys(settings.runtimes ?? {})];
  if (known.includes(name)) return [];
  const remedy = `${didYouMean(name, known)}Write one of ${known.join(", ")}, or declare it under "runtimes" in nxs.yaml. An app's own is app__NAME.`;
  return [error("unknown_runtime", at, `No runtime is called ${quoted(name)}.`, remedy)];
}

function unusedModel(persona: Profile, at: Position | undefined, settings: Settings): Problem[] {
  const { runtime = "" } = persona;
  const declared = settings.runtimes?.[runtime];
  const command = declared?.command ?? declared?.acp;
  if (!at || !command || command.some((word) => word.includes("{model}"))) return [];
  const msg = `The command of ${quoted(runtime)} has no {model}, so the program picks its own model.`;
  return [warning("unused_model", at, msg, "Add {model} to the command, or remove this key.")];
}

/** Drops `no_allowed_tools` for personas on a command runtime, where a tool list is an error. */
export function withoutToolAdvice(
  diagnostics: Diagnostic[],
  entries: readonly Entry[],
  settings: Settings,
): Diagnostic[] {
  const files = new Set<string>();
  for (const { kind, value, file } of entries) {
    if (kind !== "persona" || !value || speaksAcp(value, settings)) continue;
    if (runtimeKind(value) === "command") files.add(file);
  }
  return diagnostics.filter(({ code, file }) => code !== "no_allowed_tools" || !files.has(file));
}

type Reason = [code: string, why: string, remedy: string];

const LEAVE_PLAN = "Remove it, or choose another permission mode.";

/** Warnings for MCP and app tool entries that grant nothing. Such an entry never widens access. */
function ineffectiveToolRules(persona: Profile, at: Position, settings: Settings): Problem[] {
  if (!persona.tools?.some((entry) => entry.includes("__"))) return [];
  const servers = Object.keys(settings.mcpServers ?? {});
  const inPlanMode = persona.permissions === "plan";
  return persona.tools.flatMap((entry) => {
    const reason = speaksAcp(persona, settings)
      ? ofAgentsTool(entry)
      : (ofMcpTool(entry, inPlanMode, servers) ?? ofAppTool(entry, inPlanMode));
    if (!reason) return [];
    const [code, why, remedy] = reason;
    return [warning(code, at, `${quoted(entry)} grants nothing: ${why}.`, remedy)];
  });
}

function ofAgentsTool(entry: string): Reason | undefined {
  if (!/^(mcp|app)__/.test(entry)) return undefined;
  const code = entry.startsWith("app__") ? "idle_app_rule" : "idle_mcp_rule";
  return [code, "an ACP agent has only its own tools", "Remove it, or choose another runtime."];
}

function ofMcpTool(entry: string, inPlanMode: boolean, servers: string[]): Reason | undefined {
  const server = parseMcpName(entry.replace(/\(.*/s, ""))?.server;
  if (server === undefined) return undefined;
  if (!servers.includes(server)) {
    const remedy = `${didYouMean(server, servers)}Declare it under "mcp_servers" in nxs.yaml.`;
    return ["unknown_mcp_server", `no MCP server is called ${quoted(server)}`, remedy];
  }
  if (entry.includes("(")) {
    return ["idle_mcp_rule", "an MCP tool takes no pattern", "Name the tool alone."];
  }
  if (!inPlanMode) return undefined;
  return ["idle_mcp_rule", "plan allows only reading, and an MCP tool may do anything", LEAVE_PLAN];
}

function ofAppTool(entry: string, inPlanMode: boolean): Reason | undefined {
  if (!entry.startsWith("app__")) return undefined;
  if (!isAppName(entry)) {
    return ["idle_app_rule", "an app's tool takes no pattern", "Name each tool in full."];
  }
  if (!inPlanMode) return undefined;
  const why = "plan allows only reading, and an app's tool may do anything";
  return ["idle_app_rule", why, LEAVE_PLAN];
}
