import { type Diagnostic, isAppName, parseMcpName } from "@troupe/core";
import type { Profile } from "../persona.js";
import {
  didYouMean,
  error,
  inFile,
  type Position,
  type Problem,
  quoted,
  START,
  warning,
} from "../problem.js";
import type { Settings } from "../settings.js";
import type { Entry } from "../team/entry.js";
import type { Places } from "./places.js";
import { NAMED_RUNTIMES, runtimeKind } from "./runtime.js";
import { unenforceable } from "./unenforceable.js";

export interface SettingsFile {
  file: string;
  settings: Settings;
  /** Absent when the file has an error, so that what it declares is not known. */
  places: Places | undefined;
}

/** Gives each persona the workspace's runtime unless it names one, and checks what it runs on. */
export function linkRuntimes(entries: readonly Entry[], source: SettingsFile): Diagnostic[] {
  const { file, settings, places } = source;
  if (!places) return [];
  const diagnostics = inFile(file, unknownRuntime(settings.runtime, places.runtime, settings));
  for (const { kind, value: persona, file, claim, places = {} } of entries) {
    if (kind !== "persona" || !persona) continue;
    const unknown = unknownRuntime(persona.runtime, places.runtime, settings);
    if (settings.runtime) persona.runtime ??= settings.runtime;
    const problems = [
      ...unknown,
      ...unusedModel(persona, places.model ?? places.stage, settings),
      ...idleMcpRules(persona, places.tools ?? claim, settings),
      ...idleAppRules(persona, places.tools ?? claim),
    ];
    diagnostics.push(...inFile(file, problems));
  }
  if (diagnostics.some(({ code }) => code === "unknown_runtime")) return diagnostics;
  return [...diagnostics, ...unenforceable(entries, { file, places, declared: settings })];
}

function unknownRuntime(name: string | undefined, at = START, settings: Settings): Problem[] {
  const known = [...NAMED_RUNTIMES, ...Object.keys(settings.runtimes ?? {})];
  if (name === undefined || known.includes(name) || isAppName(name)) return [];
  const remedy = `${didYouMean(name, known)}Write one of ${known.join(", ")}, or declare it under "runtimes" in nxs.yaml. An app's own is app__NAME.`;
  return [error("unknown_runtime", at, `No runtime is called ${quoted(name)}.`, remedy)];
}

function unusedModel(persona: Profile, at: Position | undefined, settings: Settings): Problem[] {
  const { runtime = "" } = persona;
  const command = runtimeKind(persona) === "command" && settings.runtimes?.[runtime]?.command;
  if (!at || !command || command.some((word) => word.includes("{model}"))) return [];
  const msg = `The command of ${quoted(runtime)} has no {model}, so the program picks its own model.`;
  return [warning("unused_model", at, msg, "Add {model} to the command, or remove this key.")];
}

/** Like any tool that is lacking, these leave the persona with less, and never with more. */
function idleMcpRules(
  { tools = [], permissions }: Profile,
  at: Position,
  settings: Settings,
): Problem[] {
  const servers = Object.keys(settings.mcpServers ?? {});
  return tools.flatMap((entry) => {
    const server = parseMcpName(entry.replace(/\(.*/s, ""))?.server;
    if (server === undefined) return [];
    const idle = (code: string, why: string, remedy: string) => [
      warning(code, at, `${quoted(entry)} grants nothing: ${why}.`, remedy),
    ];
    if (!servers.includes(server)) {
      const remedy = `${didYouMean(server, servers)}Declare it under "mcp_servers" in nxs.yaml.`;
      return idle("unknown_mcp_server", `no MCP server is called ${quoted(server)}`, remedy);
    }
    if (entry.includes("(")) {
      return idle("idle_mcp_rule", "an MCP tool takes no pattern", "Name the tool alone.");
    }
    if (permissions !== "plan") return [];
    const why = "plan allows only reading, and an MCP tool may do anything";
    return idle("idle_mcp_rule", why, "Remove it, or choose another permission mode.");
  });
}

function idleAppRules({ tools = [], permissions }: Profile, at: Position): Problem[] {
  return tools.flatMap((entry) => {
    const idle = (why: string, remedy: string) => [
      warning("idle_app_rule", at, `${quoted(entry)} grants nothing: ${why}.`, remedy),
    ];
    if (!entry.startsWith("app__")) return [];
    if (!isAppName(entry)) return idle("an app's tool takes no pattern", "Name each tool in full.");
    if (permissions !== "plan") return [];
    const why = "plan allows only reading, and an app's tool may do anything";
    return idle(why, "Remove it, or choose another permission mode.");
  });
}

/** A persona on a command runtime is not told to write the tool list that would be refused. */
export function withoutToolAdvice(
  diagnostics: Diagnostic[],
  entries: readonly Entry[],
): Diagnostic[] {
  const files = new Set<string>();
  for (const { kind, value, file } of entries) {
    if (kind === "persona" && value && runtimeKind(value) === "command") files.add(file);
  }
  return diagnostics.filter(({ code, file }) => code !== "no_allowed_tools" || !files.has(file));
}
