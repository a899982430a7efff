// What an operation with no worktree has changed. While it may be changing files, a baseline lies beside its record.

import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { errorCode } from "@troupe/core";
import type { Baseline, FileEdit, FileVersion } from "@troupe/git";
import { baselineOf, editsSince, isSameVersion } from "@troupe/git";
import type { OpenWorkspace, Storage } from "@troupe/workspace";
import { anonymous, catalogueOf, secretsOf, writeWhole } from "@troupe/workspace";

export type EditPlace = Pick<OpenWorkspace, "storage" | "declarations" | "workingCopy" | "env">;

export interface EditRecord {
  /** Oldest first. A file has several if somebody else has changed it between two of them. */
  edits: FileEdit[];
  complete: boolean;
  /** The id of the baseline that was taken in last, so that none is twice. */
  last?: string;
}

/** The baseline is null if none could be taken. */
interface Begun {
  id: string;
  baseline: Baseline | null;
}

const MOST_EDITS = 1000;
const MOST_CHARACTERS = 16_000_000;
const BEGUN = ".begun.json";

const recordFile = ({ files }: Storage, operation: string) =>
  join(files.edits, `${operation}.json`);
const begunFile = ({ files }: Storage, operation: string) => join(files.edits, operation + BEGUN);
const gitPlace = ({ workingCopy: root, env }: EditPlace) => ({ root, env: anonymous(env) });

export const maskFor = (place: EditPlace, operation: string) =>
  secretsOf(place, catalogueOf(place.storage, operation).settings).current().mask;

/** From now on, what changes counts as this operation's. A baseline that a killed host left stands. */
export async function beginEdits(place: EditPlace, operation: string): Promise<void> {
  const { storage } = place;
  if (existsSync(begunFile(storage, operation))) return;
  const baseline = await baselineOf(gitPlace(place), maskFor(place, operation)).catch(() => null);
  storage.checkInPlace();
  mkdirSync(storage.files.edits, { recursive: true, mode: 0o700 });
  writeWhole(begunFile(storage, operation), JSON.stringify({ id: randomUUID(), baseline }));
}

export async function endEdits(place: EditPlace, operation: string): Promise<void> {
  const record = await editsOf(place, operation);
  const file = recordFile(place.storage, operation);
  if (record.edits.length > 0 || !record.complete) writeWhole(file, JSON.stringify(record));
  else rmSync(file, { force: true });
  rmSync(begunFile(place.storage, operation), { force: true });
}

/** The operations whose edits have begun and not ended. */
export function unendedEdits({ files }: Storage): string[] {
  const names = existsSync(files.edits) ? readdirSync(files.edits) : [];
  return names.flatMap((name) => (name.endsWith(BEGUN) ? name.slice(0, -BEGUN.length) : []));
}

/** All of them up to this moment. It writes nothing. */
export async function editsOf(place: EditPlace, operation: string): Promise<EditRecord> {
  // In this order, since `endEdits` may be running in another process.
  const begun = readJson<Begun>(begunFile(place.storage, operation));
  const record = storedRecord(place.storage, operation);
  if (begun === undefined || (begun && begun.id === record.last)) return record;
  const mask = maskFor(place, operation);
  const newer =
    begun?.baseline && (await editsSince(gitPlace(place), begun.baseline, mask).catch(() => null));
  const edits = joined(record.edits, newer ?? []);
  return {
    edits: withTextsUpTo(MOST_CHARACTERS, edits.slice(0, MOST_EDITS)),
    complete: record.complete && Boolean(newer) && edits.length <= MOST_EDITS,
    last: begun?.id,
  };
}

/** Forgets the files' contents and keeps their names. Gives the bytes that this frees. */
export function pruneEdits(storage: Storage, operation: string, dryRun: boolean): number {
  const record = storedRecord(storage, operation);
  const pruned = JSON.stringify({ ...record, edits: withTextsUpTo(0, record.edits) });
  const freed = Buffer.byteLength(JSON.stringify(record)) - Buffer.byteLength(pruned);
  if (freed > 0 && !dryRun) writeWhole(recordFile(storage, operation), pruned);
  return freed;
}

function storedRecord(storage: Storage, operation: string): EditRecord {
  const record = readJson<EditRecord>(recordFile(storage, operation));
  return record ?? { edits: [], complete: record === undefined };
}

/** Undefined if there is no file, and null if a loss of power has damaged it. */
function readJson<T>(file: string): T | null | undefined {
  try {
    return JSON.parse(readFileSync(file, "utf8"));
  } catch (error) {
    if (errorCode(error) === "ENOENT") return undefined;
    if (error instanceof SyntaxError) return null;
    throw error;
  }
}

/** An edit that starts where the file's last one ended becomes one with it. */
function joined(older: readonly FileEdit[], newer: readonly FileEdit[]): FileEdit[] {
  const lastOf = new Map(older.map(({ path }, at) => [path, at]));
  const edits = [...older];
  for (const edit of newer) {
    const at = lastOf.get(edit.path) ?? -1;
    const last = edits[at];
    if (last && isSameVersion(last.after, edit.before)) edits[at] = { ...last, after: edit.after };
    else edits.push(edit);
  }
  return edits.filter(({ before, after }) => !isSameVersion(before, after));
}

function withTextsUpTo(characters: number, edits: readonly FileEdit[]): FileEdit[] {
  const bare = (version: FileVersion | null) => version && { ...version, text: undefined };
  let room = characters;
  return edits.map(({ path, before, after }) => {
    room -= (before?.text?.length ?? 0) + (after?.text?.length ?? 0);
    return room > 0 ? { path, before, after } : { path, before: bare(before), after: bare(after) };
  });
}
