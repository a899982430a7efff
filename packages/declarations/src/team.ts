import { resolve } from "node:path";
import type { Diagnostic } from "@troupe/core";
import type { Channel } from "./channel.js";
import type { ParseCache } from "./files/load-file.js";
import { loadSettings } from "./load-settings.js";
import type { Persona } from "./persona.js";
import { loadPersonas } from "./personas/load-personas.js";
import type { Settings } from "./settings.js";

/** Everything a workspace declares, and everything that is wrong with it. */
export interface Team {
  /** The workspace's `.nxs-personas` folder, whether or not it exists. */
  path: string;
  /** Sorted by handle. A persona whose declaration has an error is not among them. */
  personas: Persona[];
  channels: Channel[];
  settings: Settings;
  diagnostics: Diagnostic[];
}

/**
 * Reads the declarations of the workspace at `root`. A user's mistake is never thrown: it is among
 * the diagnostics. Every file is read on every call; the cache saves only the parsing.
 */
export async function loadTeam(options: { root: string; cache?: ParseCache }): Promise<Team> {
  const root = resolve(options.root);
  const path = resolve(root, ".nxs-personas");
  const { personas, diagnostics } = await loadPersonas(path, "workspace", options.cache);
  const { settings, diagnostics: ofSettings } = await loadSettings(root, options.cache);
  return { path, personas, channels: [], settings, diagnostics: [...diagnostics, ...ofSettings] };
}
