import { existsSync, lstatSync, readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { toolTexts } from "@troupe/composer";
import { errorCode } from "@troupe/core";
import { isWithin } from "@troupe/exec/sandbox";
import {
  type Access,
  type BuiltInTool,
  type CallLocation,
  checkFile,
  deniedFiles,
  type Place,
  type Verdict,
} from "@troupe/permissions";
import { ToolFailure } from "./tool.js";

export type FileTool = Exclude<BuiltInTool, "Bash">;

const MOST_LINKS = 40;

/** Where an absolute path leads after every symbolic link, whether or not anything is there. */
export function realPath(path: string, links = 0): string {
  if (links > MOST_LINKS) throw new ToolFailure(toolTexts.file.linkLoop(path));
  try {
    return realpathSync.native(path);
  } catch (error) {
    if (errorCode(error) === "ELOOP") throw new ToolFailure(toolTexts.file.linkLoop(path));
    if (errorCode(error) !== "ENOENT") throw error;
  }
  const parent = realPath(dirname(path), links);
  const entry = join(parent, basename(path));
  if (!lstatSync(entry, { throwIfNoEntry: false })?.isSymbolicLink()) return entry;
  return realPath(startingAt(parent, readlinkSync(entry)), links + 1);
}

/** Unlike `resolve`, it keeps `link/..`, which the system takes for the parent of the link's target. */
function startingAt(folder: string, path: string): string {
  return isAbsolute(path) ? path : `${folder}${sep}${path}`;
}

/** Judges the paths of one call. `real` is where a path leads. */
export function pathJudge(access: Access, tool: FileTool) {
  const ruleAgainst = deniedFiles(access, tool, whereItLeads);
  return (path: string): Verdict & { real: string } => {
    const real = realPath(startingAt(access.root, path));
    const written = resolve(access.root, path);
    const rule = ruleAgainst(real) ?? (written === real ? undefined : ruleAgainst(written));
    if (rule === undefined) return { ...checkFile(access, tool, real), real };
    return { allowed: false, refusal: { kind: "path_denied", path: written, rule }, real };
  };
}

/** The real path, if the tool may use it. Tools open this path and never the one they were given. */
export function approvedPath(access: Access, tool: FileTool, path: string): string {
  const verdict = pathJudge(access, tool)(path);
  if (!verdict.allowed) throw new ToolFailure(toolTexts.refusal(verdict.refusal));
  return verdict.real;
}

/** The deny rule that keeps a file from being read. */
export function ruleAgainstReading(access: Access, path: string): string | undefined {
  const ruleAgainst = deniedFiles(access, "Read", whereItLeads);
  const real = whereItLeads(startingAt(access.root, path));
  return ruleAgainst(real) ?? ruleAgainst(resolve(access.root, path));
}

/** Like `approvedPath`, but undefined for a path that is refused or cannot be resolved. */
export function tryApprovedPath(access: Access, tool: FileTool, path: string): string | undefined {
  try {
    return approvedPath(access, tool, path);
  } catch {
    return undefined;
  }
}

/** Git takes a folder that holds one of these for a repository, and obeys the settings in it. */
const REPOSITORY_MARKS = [".git", "HEAD"];

/** Where a `cd` from the workspace's root would lead. */
export function placeOf({ root }: Access, path: string): Place {
  // Bash and the system disagree on where `link/..` is.
  if (path.split(sep).includes("..")) return "elsewhere";
  const written = resolve(root, path);
  const real = whereItLeads(written);
  // An earlier command of the line could redirect a link in the workspace.
  if (!isWithin(root, real) || (isWithin(root, written) && written !== real)) return "elsewhere";
  for (let folder = real; folder !== root; folder = dirname(folder)) {
    const marked = REPOSITORY_MARKS.some((mark) => existsSync(join(folder, mark)));
    if (marked || basename(folder) === ".nxs") return "elsewhere";
  }
  return real === root ? "root" : "inside";
}

/** A path as results name it: from the workspace root where it lies inside. */
export function shownPath({ root }: Access, path: string): string {
  return isWithin(root, path) ? relative(root, path) || "." : path;
}

/** What a guard needs to judge the paths of a call made in `cwd`. */
export function callLocation(root: string, home: string | undefined, cwd = "."): CallLocation {
  return { root, cwd: resolve(root, cwd), home, realPath: whereItLeads };
}

/** No tool can open a path that leads nowhere, so it is judged as written. */
function whereItLeads(path: string): string {
  try {
    return realPath(path);
  } catch {
    return resolve(path);
  }
}
