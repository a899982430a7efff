import type { Initialized } from "@troupe/engine";
import { lines, type Text, yellow } from "../terminal/text.js";
import { hints } from "./hint.js";

export function renderInitialized({ team, path, entry, created, kept }: Initialized): Text {
  if (created.length === 0) {
    return lines([`The team ${team} is already declared. Nothing changed.`, hints.send(entry)]);
  }
  return lines([
    `Added the team ${team} to ${path}:`,
    ...created.map((file) => `  ${file}`),
    ...(kept.length > 0 ? [yellow(`Already declared, and left alone: ${kept.join(", ")}.`)] : []),
    "Read them before the first run: allowed-tools says what each may do, and Bash is a free shell.",
    hints.send(entry),
  ]);
}
