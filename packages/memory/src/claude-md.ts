// The lines that Troupe keeps in a project's `CLAUDE.md`.

import { CONVENTION, type Memory } from "./memory.js";

/** Says that the file's sections count as memories. */
export const MARKER = "<!-- nxm lists the sections of this file as memories. -->";

/** Marks a file whose sections exist only in a database. Troupe recognizes this line, but never writes it. */
export const POINTER =
  "This project's conventions have moved into its memories. Run `nxm prime` to read them.";

/** Matches the line even after a formatter has wrapped it. */
const asWritten = (line: string) =>
  new RegExp(`(?<=^\ufeff?)${line.replaceAll(".", "\\.").replaceAll(" ", "\\s+")}`, "m");

const WRITTEN_MARKER = asWritten(MARKER);
const WRITTEN_POINTER = asWritten(POINTER);

export const hasMarker = (markdown: string): boolean => WRITTEN_MARKER.test(markdown);

export const hasPointer = (markdown: string): boolean => WRITTEN_POINTER.test(markdown);

export const replacePointer = (markdown: string, text: string): string =>
  markdown.replace(WRITTEN_POINTER, () => text);

export const withoutOwnLines = (markdown: string): string =>
  replacePointer(markdown, "").replace(WRITTEN_MARKER, "");

/** Whether the memory is a convention whose lines the file has too, whole and in one run. */
export function isWrittenIn(markdown: string, { category, text }: Memory): boolean {
  return category === CONVENTION && wholeLines(markdown).includes(wholeLines(text));
}

const wholeLines = (text: string) => `\n${text.replace(/\r\n?/g, "\n").trim()}\n`;
