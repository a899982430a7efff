import { type Diagnostic, routeOf } from "@troupe/core";
import { type ModelUse, modelUses } from "../domain/model-uses.js";
import { runtimeKind } from "../domain/persona.js";
import { modelFor, type Settings } from "../domain/settings.js";
import type { Entries } from "../folder/entry.js";
import { didYouMean, error, inFile, quoted, START, warning } from "../problems/problem.js";
import type { SettingsFile } from "../settings/load-settings.js";

export function usesUnder(names: string[], entries: Entries, settings: Settings): ModelUse[] {
  return modelUses(names, {
    settings,
    persona(name) {
      const entry = entries.get(name);
      return entry?.kind === "persona" ? entry.value : undefined;
    },
    channel(name) {
      const entry = entries.get(name);
      return entry?.kind === "channel" ? entry.value : undefined;
    },
  });
}

/** A misspelt provider would send the work to Anthropic, so every `NAME/ID` in use is checked. */
export function linkProviders(entries: Entries, source: SettingsFile): Diagnostic[] {
  const { settings, places } = source;
  if (!places) return [];
  const known = Object.keys(settings.providers ?? {});
  const reported = new Set<string>();
  const concerned: string[] = [];
  for (const [name, { kind, value }] of entries) {
    if (kind === "channel" || (value && modelFor(value, settings).includes("/")))
      concerned.push(name);
  }
  return usesUnder(concerned, entries, settings).flatMap(({ by, model }) => {
    const name = /^([\w-]+)\/./.exec(model)?.[1];
    const entry = entries.get(by);
    if (name === undefined || !entry) return [];
    if (routeOf(settings, model)) {
      if (entry.kind !== "persona" || runtimeKind(entry.value ?? {}) !== "claude-code") return [];
      const msg = `${quoted(by)} uses ${quoted(model)}, but the claude-code runtime reaches only Anthropic's API.`;
      const remedy =
        'Give it "runtime: anthropic", the built-in loop, or a model with no provider.';
      const at = entry.places?.runtime ?? entry.identifier;
      return inFile(entry.file, [error("provider_on_other_runtime", at, msg, remedy)]);
    }
    const isBand = Object.values(settings.models).includes(model);
    if (isBand && reported.has(model)) return [];
    reported.add(model);
    const at = isBand ? (places.models ?? START) : (entry.places?.model ?? entry.identifier);
    const msg = `No provider is called ${quoted(name)}, so ${quoted(model)} would be asked of Anthropic's API.`;
    const remedy = `${didYouMean(name, known)}Declare it under "providers" in nxs.yaml.`;
    // A gateway at ANTHROPIC_BASE_URL may have ids with a slash.
    const problem = known.length > 0 ? error : warning;
    return inFile(isBand ? source.file : entry.file, [
      problem("unknown_provider", at, msg, remedy),
    ]);
  });
}
