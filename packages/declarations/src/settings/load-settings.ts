import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Diagnostic, keyVariablesOf, type Provider, parseDuration } from "@troupe/core";
import type { Budget } from "../domain/persona.js";
import { sandboxOf } from "../domain/sandbox.js";
import type { Schedule } from "../domain/schedule.js";
import {
  DEFAULT_SETTINGS,
  type McpServer,
  type RuntimeSettings,
  type Settings,
} from "../domain/settings.js";
import { type FileKind, loadFile, type ParseCache } from "../files/parse-cache.js";
import { hasErrors, inFile, START, warning } from "../problems/problem.js";
import type { Places } from "../yaml/source.js";
import type { DeclaredSettings, ParsedSettings } from "./parse-settings.js";
import type { DeclaredRuntimes } from "./runtime-schema.js";

export interface SettingsFile {
  file: string;
  settings: Settings;
  /** It is not among the settings, because no operation freezes it. */
  dailyBudget?: Budget | undefined;
  /** Not among the settings either. Absent when the file has an error. */
  schedules?: Schedule[] | undefined;
  /** Absent when the file has an error, so that what it declares is not known. */
  places: Places | undefined;
}

const SETTINGS: FileKind<ParsedSettings> = {
  name: "settings",
  parse: async (text) => (await import("./parse-settings.js")).parseSettings(text),
};

/** The workspace's `nxs.yaml`. A file that is missing or has an error gives the defaults. */
export async function loadSettings(
  root: string,
  cache: ParseCache | undefined,
): Promise<SettingsFile & { diagnostics: Diagnostic[] }> {
  const file = join(root, "nxs.yaml");
  const read = await loadFile(file, SETTINGS, cache);
  const declared: ParsedSettings = read.value?.parsed ?? { problems: read.problems };
  return {
    file,
    settings: Object.assign(
      withDefaults(declared.value ?? {}),
      runtimeSettings(declared.value ?? {}),
    ),
    dailyBudget: unlessNone(declared.value?.daily_budget),
    schedules: hasErrors(declared.problems) ? undefined : schedulesOf(declared.value ?? {}),
    places: hasErrors(declared.problems) ? undefined : (declared.places ?? {}),
    diagnostics: [...inFile(file, declared.problems), ...misnamed(join(root, "nxs.yml"))],
  };
}

/**
 * The daily budget in the workspace's `nxs.yaml`. `unsure` says why the file cannot tell: it is
 * missing, blank or wrong, as it may be in the middle of an edit.
 */
export async function loadDailyBudget(
  root: string,
  cache: ParseCache | undefined,
): Promise<{ budget: Budget | undefined } | { unsure: string }> {
  const { value: file, problems } = await loadFile(join(root, "nxs.yaml"), SETTINGS, cache);
  if (hasErrors(file?.parsed.problems ?? problems)) return { unsure: "has an error" };
  if (!file) return { unsure: "is missing" };
  if (file.text().trim() === "") return { unsure: "is empty" };
  return { budget: unlessNone(file.parsed.value?.daily_budget) };
}

const unlessNone = (budget: Budget | "none" | undefined) =>
  budget === "none" ? undefined : budget;

function withDefaults(declared: DeclaredSettings): Settings {
  const { models, max_sessions, max_turns, max_outage, budget, prices, worktree } = declared;
  const { sandbox, deny, notify } = declared;
  // A webhook's address is a secret: whoever knows it can post to it.
  const webhooks = (notify ?? []).flatMap(({ url = "" }) => /^\$\{(\w+)\}$/.exec(url)?.[1] ?? []);
  const providers = declared.providers && providersOf(declared.providers);
  const keys = Object.values(providers ?? {}).flatMap(keyVariablesOf);
  const secrets = [...(declared.secrets ?? []), ...webhooks, ...keys];
  const chosen = Object.entries(models ?? {}).filter(([, id]) => id);
  return {
    models: { ...DEFAULT_SETTINGS.models, ...Object.fromEntries(chosen) },
    maxSessions: max_sessions ?? DEFAULT_SETTINGS.maxSessions,
    maxTurns: max_turns ?? DEFAULT_SETTINGS.maxTurns,
    maxOutageMs: parseDuration(max_outage ?? "") ?? DEFAULT_SETTINGS.maxOutageMs,
    ...(!budget && { defaultBudget: DEFAULT_SETTINGS.defaultBudget }),
    ...(budget && budget !== "none" && { budget }),
    ...(prices && { prices }),
    ...(sandbox && { sandbox: sandboxOf(sandbox) }),
    ...(deny && { deny }),
    ...(providers && { providers }),
    ...(secrets.length > 0 && { secrets }),
    ...(notify && { notify }),
    ...(declared.import !== undefined && { import: declared.import ?? {} }),
    ...(worktree && { worktree: worktreeOf(worktree) }),
  };
}

/** The time zone defaults to UTC. With the local zone, each machine would fire at different times. */
function schedulesOf({ schedules }: DeclaredSettings): Schedule[] {
  return (schedules ?? []).map((it) => ({ ...it, timezone: it.timezone ?? "UTC" }));
}

function providersOf(declared: NonNullable<DeclaredSettings["providers"]>) {
  const entries = Object.entries(declared).map(([name, entry]) => {
    const { base_url: baseUrl, key_env: keyEnv, context_window: contextWindow, ...rest } = entry;
    const fields = Object.entries({ ...rest, baseUrl, keyEnv, contextWindow });
    return [name, Object.fromEntries(fields.filter(([, value]) => value)) as Provider] as const;
  });
  return Object.fromEntries(entries);
}

function worktreeOf({ base, copy, setup }: NonNullable<DeclaredSettings["worktree"]>) {
  return { ...(base && { base }), ...(copy && { copy }), ...(setup?.trim() && { setup }) };
}

function misnamed(file: string): Diagnostic[] {
  if (!existsSync(file)) return [];
  const remedy = "Put the settings in nxs.yaml.";
  return inFile(file, [warning("unread_file", START, "This file is not read.", remedy)]);
}

const DEFAULT_TIMEOUT_MS = 120_000;

export function runtimeSettings(declared: DeclaredRuntimes): RuntimeSettings {
  const { runtime, runtimes, mcp_servers } = declared;
  const servers = Object.entries(mcp_servers ?? {}).map(([name, server]) => [
    name,
    serverOf(server),
  ]);
  return {
    ...(runtime && { runtime }),
    ...(runtimes && { runtimes }),
    ...(mcp_servers && { mcpServers: Object.fromEntries(servers) }),
  };
}

function serverOf(declared: NonNullable<DeclaredRuntimes["mcp_servers"]>[string]): McpServer {
  const { command, args, env, url, headers, timeout } = declared;
  const timeoutMs = parseDuration(timeout ?? "") ?? DEFAULT_TIMEOUT_MS;
  if (url) return { transport: "http", url, headers: headers ?? {}, timeoutMs };
  const words = [command ?? [], args ?? []].flat();
  return { transport: "stdio", command: words, env: env ?? {}, timeoutMs };
}
