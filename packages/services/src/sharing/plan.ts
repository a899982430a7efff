// Decides what becomes of each persona, channel and rule. It writes nothing.

import { type Diagnostic, formatDiagnostic, nearest, TroupeError } from "@troupe/core";
import { hashOf, idOf, type Locked } from "@troupe/declarations/sharing";
import type { FetchedFile } from "@troupe/git";
import type { SharedItem } from "./api.js";
import type { Copy, Source } from "./source.js";

/** What the workspace holds now. */
export interface Local {
  /** By id. */
  locked: ReadonlyMap<string, Locked>;
  /** The file that declares each id, from the declarations folder. */
  declared: ReadonlyMap<string, string>;
  hashAt(path: string): string | undefined;
}

export interface FileChange {
  path: string;
  /** Undefined removes it. */
  to: FetchedFile | undefined;
  conflict: boolean;
}

export interface Planned {
  state: SharedItem["state"];
  /** Its entry in the lockfile, were the changes made. */
  entry: Locked;
  changes: FileChange[];
  copy?: Copy;
}

export const isWritten = ({ state }: Planned) => state === "added" || state === "updated";

export function planAdd(source: Source, names: readonly string[], local: Local): Planned[] {
  const all = [...source.copies.values()].filter(({ files }) => files.size > 0);
  const named = names.flatMap((name) => {
    const found = all.filter((copy) => copy.name === name);
    if (found.length > 0) return found;
    refuseErrors(source, source.errors);
    throw unknownName(`${source.url} declares nothing called`, name, all);
  });
  if (names.length === 0) refuseErrors(source, source.errors);
  if (all.length === 0) {
    const msg = `${source.url} has no persona or channel in .nxs-personas/, and no rule in gateway.yaml.`;
    throw new TroupeError("not_found", "nothing_to_add", msg);
  }
  const first = (names.length > 0 ? [...new Set(named)] : all).map((it) =>
    added(it, source, local),
  );
  const taken = first.find(
    ({ state, entry }) => state === "kept" && local.locked.get(idOf(entry))?.url !== source.url,
  );
  if (taken && names.length > 0) {
    const msg = `This workspace has its own "${taken.entry.name}", or other files in its place. Rename or remove yours first.`;
    throw new TroupeError("conflict", "name_taken", msg);
  }
  return withNeeds(first, source, local);
}

/** `entries` are those that came from this source. What they newly need is added. */
export function planUpdate(source: Source, entries: readonly Locked[], local: Local): Planned[] {
  const first = entries.map((entry) => updated(entry, source, local));
  return withNeeds(first, source, local).filter(({ state }) => state !== "kept");
}

function withNeeds(first: Planned[], source: Source, local: Local): Planned[] {
  const planned = new Map(first.map((one) => [idOf(one.entry), one]));
  for (const one of planned.values()) {
    for (const id of (isWritten(one) && one.copy?.needs) || []) {
      const copy = source.copies.get(id);
      if (!copy && !local.declared.has(id)) refuseErrors(source, source.errors);
      if (copy && !planned.has(id)) planned.set(id, added(copy, source, local));
    }
  }
  return [...planned.values()];
}

function added(copy: Copy, source: Source, local: Local): Planned {
  const entry = entryOf(copy, source);
  const known = local.locked.has(idOf(copy));
  const declaredIn = local.declared.get(idOf(copy));
  const found = Object.entries(entry.files).map(([path, hash]) => [local.hashAt(path), hash]);
  // Identical files with no lockfile entry are left by an interrupted add, so they do not count as taken. Nor does an
  // entry with no files, which is replaced.
  const isTaken =
    found.some(([here, hash]) => here !== undefined && (known || here !== hash)) ||
    (declaredIn !== undefined && !copy.files.has(declaredIn));
  if (isTaken || copy.files.size === 0) return { state: "kept", entry, changes: [] };
  refuseErrors(source, copy.errors);
  const changes = [...copy.files].map(([path, to]) => ({ path, to, conflict: false }));
  return { state: "added", entry, changes, copy };
}

function updated(known: Locked, source: Source, local: Local): Planned {
  const copy = source.copies.get(idOf(known));
  refuseErrors(source, copy?.errors ?? source.errors);
  if (!copy) return { state: "gone", entry: { ...known, commit: source.commit }, changes: [] };
  const entry = entryOf(copy, source);
  const changes = Object.keys({ ...known.files, ...entry.files })
    .filter((path) => known.files[path] !== entry.files[path])
    .map((path) => {
      // Where the file is missing, or is the source's already, no edit can be lost.
      const harmless = [undefined, known.files[path], entry.files[path]];
      return { path, to: copy.files.get(path), conflict: !harmless.includes(local.hashAt(path)) };
    });
  // Half of a new version could contradict the other half, so one conflict holds back all its files.
  if (changes.some(({ conflict }) => conflict)) return { state: "conflict", entry, changes, copy };
  const isSame = changes.length === 0 && known.ref === entry.ref;
  return { state: isSame ? "unchanged" : "updated", entry, changes, copy };
}

function entryOf({ kind, name, files }: Copy, { url, ref, commit }: Source): Locked {
  const hashes = [...files].map(([path, { content }]) => [path, hashOf(content)]);
  return { kind, name, url, ref, commit, files: Object.fromEntries(hashes) };
}

function refuseErrors({ url }: Source, diagnostics: Diagnostic[]): void {
  if (diagnostics.length === 0) return;
  const msg = [...diagnostics.map(formatDiagnostic), `That is in ${url}. Nothing was written.`];
  throw new TroupeError("validation", "invalid_source_team", msg.join("\n"), { diagnostics });
}

export function unknownName(what: string, name: string, known: readonly { name: string }[]) {
  const meant = nearest(
    name,
    known.map((it) => it.name),
  );
  const msg = `${what} ${JSON.stringify(name)}.${meant ? ` Did you mean "${meant}"?` : ""}`;
  return new TroupeError("not_found", "no_such_name", msg);
}
