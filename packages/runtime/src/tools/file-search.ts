import { statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { setImmediate as yieldToOthers } from "node:timers/promises";
import { runtimeTexts, toolTexts } from "@troupe/composer";
import { isWithin } from "@troupe/exec/sandbox";
import type { Listing } from "./listing.js";
import { approvedPath, pathJudge, realPath, shownPath } from "./paths.js";
import { asUtf8, checkRunning, ripgrep, type Search } from "./ripgrep.js";
import { ToolFailure } from "./tool.js";

const SKIPPED = [".git", ".nxs", "node_modules"];
const MOST_FILES = 200_000;

export interface Query {
  tool: "Glob" | "Grep";
  path: string;
  /** In the syntax of `.gitignore`, from `path`. None means every file. */
  globs: string[];
  type?: string | undefined;
  /** How many folders down a match can lie, if that is known. */
  depth?: number | undefined;
  withIgnored?: boolean | undefined;
}

export interface Found {
  files: { shown: string; real: string }[];
  /** Notes about the files that were left out. */
  notes: Set<string>;
}

/** The files at or under `path` that the query selects and that the tool may read, by name. */
export async function findFiles(query: Query, search: Search): Promise<Found> {
  const { access } = search;
  const written = resolve(access.root, query.path);
  const start = realPath(written);
  const judge = pathJudge(access, query.tool);
  const atStart = judge(written);
  if (!atStart.allowed && atStart.refusal.kind === "path_denied") {
    throw new ToolFailure(toolTexts.refusal(atStart.refusal));
  }
  // A rule may admit files under a folder and not the folder itself, so those are judged one by one.
  if (![access.root, access.folder].some((folder) => isWithin(folder, start))) {
    approvedPath(access, query.tool, start);
  }
  const stats = statSync(start, { throwIfNoEntry: false });
  if (!stats) throw new ToolFailure(toolTexts.file.missing(start));
  const folder = stats.isDirectory() ? start : dirname(start);
  const names = stats.isDirectory()
    ? await namesIn(start, query, search)
    : [basename(start)].filter(() => stats.isFile());

  const found: Found = { files: [], notes: new Set() };
  for (const [count, name] of names.entries()) {
    if (count % 200 === 0) await yieldToOthers();
    checkRunning(search);
    const path = join(folder, name);
    const verdict = unlessItFails(() => judge(path));
    if (verdict?.allowed) found.files.push({ shown: shownPath(access, path), real: verdict.real });
    else if (verdict?.refusal.kind === "path_denied")
      found.notes.add(runtimeTexts.deniedInSearch(verdict.refusal.rule));
    else if (verdict?.refusal.kind !== "workspace_state")
      found.notes.add(toolTexts.search.withheld);
  }
  return found;
}

/** A file that cannot be resolved or read is left out, and the search goes on. */
export function unlessItFails<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** If a query matches only files that git ignores, as `*.log` or a start in `.venv` may, those files are listed. */
async function namesIn(folder: string, query: Query, search: Search): Promise<string[]> {
  const { globs, type, depth, withIgnored } = query;
  const list = (...args: string[]) =>
    listFiles(folder, depth === undefined ? args : [...args, `--max-depth=${depth + 1}`], search);
  const ofType = type ? [`--type-add=${type}:*.${type}`, `--type=${type}`] : [];
  async function select(...flags: string[]): Promise<string[]> {
    const all = await list(...flags, ...ofType);
    if (globs.length === 0 || all.length === 0) return all;
    // In ripgrep a glob overrides both the type and git's ignore rules, so globs get a run of their own.
    const matching = new Set(await list(...flags, ...globs.map((glob) => `--glob=${glob}`)));
    return all.filter((name) => matching.has(name));
  }
  const usual = withIgnored ? [] : await select();
  const names = usual.length > 0 ? usual : await select("--no-ignore");
  if (names.length > MOST_FILES) throw new ToolFailure(toolTexts.search.tooManyFiles(MOST_FILES));
  return names.sort();
}

async function listFiles(cwd: string, flags: string[], search: Search): Promise<string[]> {
  const names: string[] = [];
  const args = ["--files", "--hidden", ...flags, ...SKIPPED.map((name) => `--glob=!${name}`)];
  await ripgrep({ args, cwd, end: "\0", onOutput: (name) => names.push(asUtf8(name)) }, search);
  return names;
}

/**
 * What a model may mean by a glob, in ripgrep's syntax. Brackets are also parts of names, as in
 * `app/[id]`, so they are read both ways.
 */
export function readingsOf(glob: string): string[] {
  const withChoices = glob.replace(
    /@?\(([^()/]*\|[^()/]*)\)/g,
    (_, choices: string) => `{${choices.replaceAll("|", ",")}}`,
  );
  const asName = withChoices.replace(/(?<!\\)[[\]]/g, "\\$&");
  // `[user-id]` is no range.
  const hasRanges = (glob.match(/\[[^\]]*\]?/g) ?? []).every((set) =>
    unlessItFails(() => new RegExp(set)),
  );
  return [...new Set(hasRanges ? [asName, withChoices] : [asName])];
}

/** A search's result, with a note on everything that it leaves out. */
export function searchReport(listing: Listing, { notes }: Found): string {
  const { nothing, more } = toolTexts.search;
  return [
    ...(listing.lines.length > 0 ? listing.lines : [nothing]),
    ...(listing.leftOut > 0 ? [more(listing.leftOut)] : []),
    ...notes,
  ].join("\n");
}
