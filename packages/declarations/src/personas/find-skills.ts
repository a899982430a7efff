import { type Dirent, statSync } from "node:fs";
import { join } from "node:path";
import type { Diagnostic } from "@troupe/core";
import { listFolder } from "../files/access.js";
import { error, inFile, quoted, START, warning } from "../problem.js";

const SKILL_FILE = "SKILL.md";

interface Found {
  files: string[];
  diagnostics: Diagnostic[];
}

/** The skill file of each sub-folder that has one, in the order of the folders' names. */
export function findSkills(path: string): Found {
  const listing = listFolder(path);
  const found = (listing.value ?? [])
    // Emacs marks a file that is being edited with a dangling link of this name.
    .filter((entry) => !entry.name.startsWith(".#"))
    .map((entry) => {
      const child = join(path, entry.name);
      return mayBeFolder(entry, child) ? skillIn(child) : strayFile(entry.name, child);
    });
  return {
    files: found.flatMap(({ files }) => files),
    diagnostics: [...inFile(path, listing.problems), ...found.flatMap((one) => one.diagnostics)],
  };
}

/** A link that cannot be followed may be a persona, so it is reported when it is listed. */
function mayBeFolder(entry: Dirent, path: string): boolean {
  if (!entry.isSymbolicLink()) return entry.isDirectory();
  try {
    return statSync(path).isDirectory();
  } catch {
    return true;
  }
}

/** The name is looked for in the listing, which gives the same answer on every file system. */
function skillIn(folder: string): Found {
  const listing = listFolder(folder);
  const [name, other] = (listing.value ?? []).map((entry) => entry.name).filter(isSkillFile);
  if (name === undefined) return { files: [], diagnostics: inFile(folder, listing.problems) };
  const file = join(folder, name);
  if (other !== undefined) {
    const msg = `${quoted(name)} and ${quoted(other)} are one file on macOS and two on Linux.`;
    const problem = error("ambiguous_skill_file", START, msg, `Keep one, named ${SKILL_FILE}.`);
    return { files: [], diagnostics: inFile(file, [problem]) };
  }
  if (name === SKILL_FILE) return { files: [file], diagnostics: [] };
  const msg = `Other tools may not find a skill file named ${quoted(name)}.`;
  const problem = warning("skill_file_case", START, msg, `Rename it to ${SKILL_FILE}.`);
  return { files: [file], diagnostics: inFile(file, [problem]) };
}

/** A file that looks like a declaration is never skipped in silence. */
function strayFile(name: string, path: string): Found {
  if (!isSkillFile(name) && !/\.ya?ml$/i.test(name)) return { files: [], diagnostics: [] };
  const remedy = `Declare a persona in a folder of its own, as NAME/${SKILL_FILE}.`;
  const problem = warning("unread_file", START, "This file is not read.", remedy);
  return { files: [], diagnostics: inFile(path, [problem]) };
}

function isSkillFile(name: string): boolean {
  return name.toLowerCase() === "skill.md";
}
