import { type Dirent, statSync } from "node:fs";
import { basename } from "node:path";
import type { Diagnostic } from "@troupe/core";
import { listFolder } from "../files/read.js";
import { error, inFile, quoted, START, warning } from "../problems/problem.js";
import { type UnreadFile, unreadBeside, unreadWithin } from "./unread-files.js";

const SKILL_FILE = "SKILL.md";
export const TESTS_FOLDER = "tests";

export interface DeclarationFile {
  file: string;
  form: "skill" | "yaml" | "channel" | "channel-list";
  /** Whether it is known to be a regular file, and no link. */
  isRegular?: boolean;
}

interface Found {
  files: DeclarationFile[];
  diagnostics: Diagnostic[];
  unread?: UnreadFile[];
}

const NOTHING: Found = { files: [], diagnostics: [] };

/** The declaration files of a folder, in the order of their names. */
export function findFiles(path: string): Found {
  return inEach(path, (entry, child) => {
    if (!mayBeFolder(entry, child)) return topLevelFile(entry.name, child);
    return entry.name === "channels" ? inEach(child, channelFile) : skillIn(child);
  });
}

function inEach(folder: string, look: (entry: Dirent, path: string) => Found): Found {
  const listing = listFolder(folder);
  const all: Required<Found> = {
    files: [],
    diagnostics: inFile(folder, listing.problems),
    unread: [],
  };
  for (const entry of listing.value ?? []) {
    // Emacs marks a file that is being edited with a dangling link of this name.
    if (entry.name.startsWith(".#")) continue;
    const { files, diagnostics, unread = [] } = look(entry, `${folder}/${entry.name}`);
    for (const file of files) all.files.push(file);
    for (const diagnostic of diagnostics) all.diagnostics.push(diagnostic);
    for (const file of unread) all.unread.push(file);
  }
  return all;
}

/** A dangling link may be meant as a persona's folder. Treating it as one gets it reported. */
function mayBeFolder(entry: Dirent, path: string): boolean {
  if (!entry.isSymbolicLink()) return entry.isDirectory();
  try {
    return statSync(path).isDirectory();
  } catch {
    return true;
  }
}

/**
 * Searches the folder's listing, so the result does not depend on the file system's case
 * sensitivity.
 */
function skillIn(folder: string): Found {
  const listing = listFolder(folder);
  const [first, other] = (listing.value ?? []).filter(({ name }) => isSkillFile(name));
  if (!first) {
    const isOther = basename(folder).startsWith(".") || basename(folder) === TESTS_FOLDER;
    const unread = isOther ? [] : unreadWithin(folder);
    return { files: [], diagnostics: inFile(folder, listing.problems), unread };
  }
  const { name } = first;
  const file = `${folder}/${name}`;
  if (other) {
    const msg = `${quoted(name)} and ${quoted(other.name)} are one file on macOS and two on Linux.`;
    const problem = error("ambiguous_skill_file", START, msg, `Keep one, named ${SKILL_FILE}.`);
    return { files: [], diagnostics: inFile(file, [problem]) };
  }
  const files: DeclarationFile[] = [{ file, form: "skill", isRegular: first.isFile() }];
  if (name === SKILL_FILE) return { files, diagnostics: [] };
  const msg = `Other tools may not find a skill file named ${quoted(name)}.`;
  const problem = warning("skill_file_case", START, msg, `Rename it to ${SKILL_FILE}.`);
  return { files, diagnostics: inFile(file, [problem]) };
}

function topLevelFile(name: string, file: string): Found {
  if (isYaml(name)) {
    const form = /^channels\.ya?ml$/i.test(name) ? "channel-list" : "yaml";
    return { files: [{ file, form }], diagnostics: [] };
  }
  return { ...NOTHING, unread: unreadBeside(file, "persona") };
}

function channelFile(entry: Dirent, file: string): Found {
  const { name } = entry;
  if (isYaml(name)) return { files: [{ file, form: "channel" }], diagnostics: [] };
  if (entry.isDirectory()) return { ...NOTHING, unread: unreadWithin(file) };
  if (!isSkillFile(name)) return { ...NOTHING, unread: unreadBeside(file, "channel") };
  const msg = 'No persona can be called "channels": this folder holds the channel files.';
  const problem = error(
    "invalid_handle",
    START,
    msg,
    "Move the skill to a folder of another name.",
  );
  return { files: [], diagnostics: inFile(file, [problem]) };
}

/** A hidden file is another tool's, such as `.pre-commit-config.yaml` in a cloned folder. */
export function isYaml(name: string): boolean {
  return /^[^.].*\.ya?ml$/is.test(name);
}

export function isSkillFile(name: string): boolean {
  return name.toLowerCase() === "skill.md";
}
