// A mount can protect neither a file that does not exist nor a link. So those paths are checked after each line, and
// whatever has taken their place is moved aside. Until then a record warns every process not to trust them.

import { randomUUID } from "node:crypto";
import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { errorCode } from "@troupe/core";
import { isRunning, processTable } from "../process/process-table.js";
import { type Area, accessAt, isWithin, type Rule, realPath } from "./rules.js";

export interface Unmounted {
  path: string;
  /** Where it leads and its ctime, if it is a link. */
  link?: { target: string; changedAt: number };
}

function entryAt(path: string) {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** What is there now is taken to be right, unless `recorded` says otherwise. */
export function unmountedOf(
  rules: readonly Rule[],
  areas: readonly Area[],
  recorded: readonly Unmounted[],
): Unmounted[] {
  const mounted = areas.filter(({ found }) => found);
  const known = new Map<string, string>();
  return rules.flatMap((rule) => {
    if (rule.effect !== "protect") return [];
    const path = join(realPath(dirname(rule.path), known), basename(rule.path));
    if (accessAt(mounted, dirname(path)) !== "write") return [];
    if (accessAt(areas, realPath(path, known)) === "write") return [];
    const entry = entryAt(path);
    const earlier = recorded.find((it) => it.path === path);
    if (earlier?.link && entry && isInPlace(earlier))
      return [{ path, link: { ...earlier.link, changedAt: entry.ctimeMs } }];
    if (earlier) return [earlier];
    if (!entry) return [{ path }];
    if (!entry.isSymbolicLink()) return [];
    return [{ path, link: { target: readlinkSync(path), changedAt: entry.ctimeMs } }];
  });
}

function isInPlace({ path, link }: Unmounted): boolean {
  const entry = entryAt(path);
  return link ? !!entry?.isSymbolicLink() && readlinkSync(path) === link.target : !entry;
}

/** Nothing is deleted, since a person may have made the file at that moment. Gives the new names. */
export function putBack(all: readonly Unmounted[]): { path: string; aside: string }[] {
  return all.flatMap((unmounted) => {
    if (isInPlace(unmounted)) return [];
    const { path, link } = unmounted;
    const entry = entryAt(path);
    let aside = `${path}.refused`;
    for (let count = 2; entryAt(aside); count++) aside = `${path}.refused-${count}`;
    if (entry) renameSync(path, aside);
    if (link) symlinkSync(link.target, path);
    return entry ? [{ path, aside }] : [];
  });
}

interface Recorded {
  pid: number;
  birth: string | undefined;
  paths: Unmounted[];
}

/** One sandbox's record, in a folder that the sandbox cannot write. */
export class UnmountedRecord {
  readonly #file: string;
  #written = "[]";

  constructor(readonly folder: string) {
    this.#file = join(folder, `${randomUUID()}.json`);
  }

  async others(): Promise<Unmounted[]> {
    const all = await recordsIn(this.folder);
    return all.flatMap(({ file, paths }) => (file === this.#file ? [] : paths));
  }

  async write(paths: Unmounted[]): Promise<void> {
    if (JSON.stringify(paths) === this.#written) return;
    this.#written = JSON.stringify(paths);
    if (paths.length === 0) return rmSync(this.#file, { force: true });
    const { pid } = process;
    const record: Recorded = { pid, birth: await processTable.birth(pid), paths };
    mkdirSync(this.folder, { recursive: true });
    writeFileSync(`${this.#file}.draft`, JSON.stringify(record));
    renameSync(`${this.#file}.draft`, this.#file);
  }
}

/** A dead process's record is kept until every path that it names is back as recorded. */
async function recordsIn(folder: string) {
  const records: (Recorded & { file: string })[] = [];
  for (const name of existsSync(folder) ? readdirSync(folder) : []) {
    const file = join(folder, name);
    const record = name.endsWith(".json") ? readRecord(file) : undefined;
    if (!record) continue;
    const hasDied = !(await isRunning(record.pid, record.birth));
    if (hasDied && record.paths.every(isInPlace)) rmSync(file, { force: true });
    else records.push({ ...record, file });
  }
  return records;
}

function readRecord(file: string): Recorded | undefined {
  try {
    return JSON.parse(readFileSync(file, "utf8"));
  } catch (error) {
    // Its sandbox has just closed, or a power cut has left it empty.
    if (errorCode(error) === "ENOENT" || error instanceof SyntaxError) return undefined;
    throw error;
  }
}

/**
 * Returns a check for a file that has just been read. The check names the record that shows a sandboxed command may
 * have created the file. It ignores whether the file still exists, since the command may have removed it again.
 */
export async function forgeryCheck(folder: string): Promise<(read: string) => string | undefined> {
  const records = await recordsIn(folder);
  const mayHaveMade = (read: string, { path, link }: Unmounted) =>
    isWithin(path, read) && (!link || entryAt(path)?.ctimeMs !== link.changedAt);
  return (read) => records.find(({ paths }) => paths.some((it) => mayHaveMade(read, it)))?.file;
}
