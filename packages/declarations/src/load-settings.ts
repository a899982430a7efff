import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Diagnostic } from "@troupe/core";
import { type FileKind, loadFile, type ParseCache } from "./files/load-file.js";
import type { DeclaredSettings } from "./parse-settings.js";
import { type Checked, inFile, START, warning } from "./problem.js";
import { DEFAULT_SETTINGS, type Settings } from "./settings.js";

const SETTINGS: FileKind<Checked<DeclaredSettings>> = {
  name: "settings",
  parse: async (text) => (await import("./parse-settings.js")).parseSettings(text),
};

/** The workspace's `nxs.yaml`. A file that is missing or has an error gives the defaults. */
export async function loadSettings(
  root: string,
  cache: ParseCache | undefined,
): Promise<{ settings: Settings; diagnostics: Diagnostic[] }> {
  const file = join(root, "nxs.yaml");
  const read = await loadFile(file, SETTINGS, cache);
  const declared = read.value?.parsed ?? { problems: read.problems };
  return {
    settings: withDefaults(declared.value ?? {}),
    diagnostics: [...inFile(file, declared.problems), ...misnamed(join(root, "nxs.yml"))],
  };
}

function withDefaults({ models, max_sessions, max_turns }: DeclaredSettings): Settings {
  const chosen = Object.entries(models ?? {}).filter(([, id]) => id);
  return {
    models: { ...DEFAULT_SETTINGS.models, ...Object.fromEntries(chosen) },
    maxSessions: max_sessions ?? DEFAULT_SETTINGS.maxSessions,
    maxTurns: max_turns ?? DEFAULT_SETTINGS.maxTurns,
  };
}

function misnamed(file: string): Diagnostic[] {
  if (!existsSync(file)) return [];
  const remedy = "Put the settings in nxs.yaml.";
  return inFile(file, [warning("unread_file", START, "This file is not read.", remedy)]);
}
