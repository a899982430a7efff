import type { Diagnostic } from "@troupe/core";
import type { Channel } from "../domain/channel.js";
import type { ModelUse } from "../domain/model-uses.js";
import { type Profile, reportsTokens } from "../domain/persona.js";
import { priceOf } from "../domain/prices.js";
import { speaksAcp } from "../domain/settings.js";
import type { Entries } from "../folder/entry.js";
import { error, inFile, quoted, START, warning } from "../problems/problem.js";
import type { SettingsFile } from "../settings/load-settings.js";
import { usesUnder } from "./provider-links.js";

/**
 * An error for each dollar budget that covers a model with no price. Whom a channel's member
 * commissions is not declared, so that is checked at run time.
 */
export function unpricedBudgets(
  entries: Entries,
  { file, settings, dailyBudget, places }: SettingsFile,
): Diagnostic[] {
  const limited = [...entries.values()].filter(({ value }) => value?.budget?.usd);
  if (!places || (limited.length === 0 && !settings.budget?.usd && !dailyBudget?.usd)) return [];
  const under = (names: string[]) => usesUnder(names, entries, settings);
  const addressed = [...entries].filter(([, { value }]) => value && isAddressable(value));
  const all = under(addressed.map(([name]) => name));

  const problems = (uses: ModelUse[], at = START) => {
    const unpriced = uses.filter(({ model }) => !priceOf(settings, model));
    const users = new Map(unpriced.toReversed().map(({ model, by }) => [model, by]));
    return [...users].map(([model, by]) =>
      error(
        "unpriced_model",
        at,
        `This budget is in dollars, but ${quoted(by)} uses ${quoted(model)}, which has no price.`,
        `Add ${quoted(model)} under "prices" in nxs.yaml, with its input, output, cache_read and cache_write in dollars a million tokens. Or set the budget in tokens.`,
      ),
    );
  };
  return [
    ...inFile(file, settings.budget?.usd ? problems(all, places.budget) : []),
    ...inFile(file, dailyBudget?.usd ? problems(all, places.daily_budget) : []),
    ...limited.flatMap(({ kind, identifier: { name }, file, places }) => {
      const uses = kind === "channel" ? under([name]) : all.filter(({ by }) => by === name);
      return inFile(file, problems(uses, places?.budget));
    }),
  ];
}

/** A runtime that reports no tokens is only a warning, since the daily budget still limits the rest of the team. */
export function uncountedRuntimes(
  entries: Entries,
  { file, settings, dailyBudget, places }: SettingsFile,
): Diagnostic[] {
  if (!dailyBudget) return [];
  const personas = [...entries.values()].flatMap(({ kind, value }) =>
    kind === "persona" && value && !reportsTokens(value) ? value : [],
  );
  const handles = personas.map(({ handle }) => quoted(handle));
  if (handles.length === 0) return [];
  const who = handles.length > 1 ? `${handles[0]} and ${handles.length - 1} more` : handles[0];
  const msg = personas.some((persona) => speaksAcp(persona, settings))
    ? `Of what ${who} spends, the daily budget counts only what the runtime reports.`
    : `The daily budget does not count ${who}, on a runtime that reports no tokens.`;
  const remedy = "Set a limit with that runtime's provider too.";
  return inFile(file, [warning("uncounted_runtime", places?.daily_budget ?? START, msg, remedy)]);
}

function isAddressable(declared: Profile | Channel): boolean {
  if (!("addressable" in declared)) return true;
  const { humans, personas, external } = declared.addressable;
  return humans || personas === "all" || personas.length + external.length > 0;
}
