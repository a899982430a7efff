import { readFileSync, statSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { conventionsFrom, conventionsLeftOut } from "@troupe/composer";
import { type Diagnostic, formatAmount } from "@troupe/core";
import type { Team } from "@troupe/declarations";
import { hasMarker, hasPointer, withoutOwnLines } from "@troupe/memory";
import { followImports } from "./convention-imports.js";

const MAX_BYTES = 1024 * 1024;

interface Found {
  file: string;
  bytes: number;
  changedAt: number;
}

/** The project's instructions for agents, with all that they import. */
export interface Conventions {
  source: Found;
  text: string | undefined;
  /** The files that `@path` references name, including missing ones, which would be read once they exist. */
  imported: string[];
  diagnostics: Diagnostic[];
}

export async function gatherConventions(root: string): Promise<Conventions> {
  const source = conventionsIn(root);
  const own = ownText(source);
  if (own === undefined) return { source, text: undefined, imported: [], diagnostics: [] };
  const { files, ...rest } = await followImports(root, source.file, own, MAX_BYTES - source.bytes);
  const parts = [
    basename(source.file) === CLAUDE_MD ? own : conventionsFrom(AGENTS_MD, own),
    ...files.map(({ file, text }) => conventionsFrom(relative(root, file), text)),
  ];
  return { source, text: parts.join("\n\n"), ...rest };
}

/** The text of `CLAUDE.md` alone. */
export function readConventions(root: string): string | undefined {
  return ownText(fileIn(root, CLAUDE_MD));
}

/**
 * No operation opens with a file over the limit. If the file has grown since, a notice replaces it and work goes on.
 */
function ownText(found: Found): string | undefined {
  if (found.bytes === 0) return undefined;
  return found.bytes > MAX_BYTES ? conventionsLeftOut(found.file) : withoutOwnLines(textOf(found));
}

/** When `CLAUDE.md` last changed, if `nxm migrate` has made memories of its sections. */
export function migratedConventions(root: string): { changedAt: number } | undefined {
  const found = fileIn(root, CLAUDE_MD);
  return hasMarker(textOf(found)) ? { changedAt: found.changedAt } : undefined;
}

/** The size of the file matters only where some persona's prompt would hold it. */
export function conventionsProblems(
  { source, diagnostics }: Conventions,
  { personas }: Team,
): Diagnostic[] {
  const { file, bytes } = source;
  const place = { file, line: 1, column: 1 };
  if (hasPointer(textOf(source))) {
    const msg = "This file only points to conventions in a database, so a clone has none.";
    const remedy = "Run `nxm migrate` in the workspace that has them, and commit the file.";
    return [{ severity: "warning", code: "conventions_not_committed", ...place, msg, remedy }];
  }
  if (bytes <= MAX_BYTES || !personas.some(({ claudeMd }) => claudeMd === "inherit"))
    return diagnostics;
  const msg = `This file has ${formatAmount(bytes)} bytes; the limit for what a prompt takes from it is 1 MiB.`;
  const remedy = 'Move long material into other files, or give the personas "claude_md: ignore".';
  // A workspace may have an AGENTS.md for other tools alone.
  const severity = basename(file) === CLAUDE_MD ? "error" : "warning";
  return [{ severity, code: "file_too_large", ...place, msg, remedy }];
}

const CLAUDE_MD = "CLAUDE.md";
const AGENTS_MD = "AGENTS.md";

function conventionsIn(root: string): Found {
  const own = fileIn(root, CLAUDE_MD);
  return own.changedAt === ABSENT ? fileIn(root, AGENTS_MD) : own;
}

const ABSENT = -1;

/** Anything but a regular file counts as empty, so that a pipe cannot block. */
function fileIn(root: string, name: string): Found {
  const file = join(root, name);
  const stats = statSync(file, { throwIfNoEntry: false });
  const changedAt = stats?.mtime.getTime() ?? ABSENT;
  return { file, bytes: stats?.isFile() ? stats.size : 0, changedAt };
}

/** Empty for a file past the limit. */
function textOf({ file, bytes }: Found): string {
  if (bytes === 0 || bytes > MAX_BYTES) return "";
  return new TextDecoder().decode(readFileSync(file)).replaceAll("\r\n", "\n");
}
