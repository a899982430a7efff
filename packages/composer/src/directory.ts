import { admits, type Channel, type Profile } from "@troupe/declarations";
import { lines, oneLine, paragraphs } from "./prose.js";

/** Who is declared. The personas are read only as far as the directory needs. */
export interface Roster {
  profiles(): Iterable<Profile>;
  channels: readonly Channel[];
}

/** A prompt does not grow with the team: past this many entries, the reader is sent to `nxc list`. */
const MOST_ENTRIES = 50;
const LONGEST_DESCRIPTION = 400;

/** Whom the reader may address, derived from what the others declare. A person has no handle. */
export function directory(team: Roster, reader: string | undefined): string {
  const entries: string[] = [];
  for (const persona of team.profiles()) {
    if (persona.handle === reader || !admits(persona, reader)) continue;
    if (entries.length === MOST_ENTRIES) {
      entries.push("There are more: `nxc list` shows them all.");
      break;
    }
    entries.push(entryOf(persona));
  }
  return paragraphs(
    "# Whom you may address",
    lines(...entries) || "Nobody who is declared here takes a message from you.",
  );
}

function entryOf({ handle, title, description }: Profile): string {
  const role = title ? ` (${oneLine(title, 80)})` : "";
  const job = description ? `: ${oneLine(description, LONGEST_DESCRIPTION)}` : "";
  return `- \`${handle}\`${role}${job}`;
}
