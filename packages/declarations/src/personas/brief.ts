import { isDeepStrictEqual } from "node:util";
import type { Profile } from "../persona.js";
import { withDefaults } from "./defaults.js";
import type { ParsedPersona } from "./parsed.js";

/** A persona less what is left at its default. Reading a large team's cache is most of a command's time. */
export type BriefPersona = ParsedPersona<Partial<Profile>>;

/** Without the fields that have none, as if it too had been cached. Its lists are shared by all. */
export const DEFAULTS: Partial<Profile> = JSON.parse(JSON.stringify(withDefaults({})));

export function briefly({ value, ...parsed }: ParsedPersona): BriefPersona {
  if (!value) return parsed;
  const own = Object.entries(value.profile).filter(
    ([key, field]) => !isDeepStrictEqual(field, DEFAULTS[key as keyof Profile]),
  );
  return { ...parsed, value: { ...value, profile: Object.fromEntries(own) } };
}
