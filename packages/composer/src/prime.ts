import type { Profile } from "@troupe/declarations";
import { abilitiesOf } from "./abilities.js";
import { chatSection } from "./chat.js";
import type { Roster } from "./directory.js";
import { paragraphs } from "./prose.js";

/** What a persona's prime block is made from. */
export interface PrimeFacts {
  persona: Profile;
  team: Roster;
  /** The text of the project's `CLAUDE.md`. */
  conventions: string | undefined;
}

export function primeBlock({ persona, team }: PrimeFacts): string {
  return paragraphs(persona.prime.chat && chatSection(persona, team, abilitiesOf(persona)));
}
