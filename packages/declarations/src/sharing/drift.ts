import { lstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { type Diagnostic, sha256 } from "@troupe/core";
import { LOCK_FILE } from "../domain/sharing.js";
import { quoted, START, warning } from "../problems/problem.js";
import { readLock } from "./lockfile.js";

/** The hash of a text ignores line endings and a byte-order mark, which git and editors change. */
export function hashOf(content: Buffer): string {
  if (content.includes(0)) return sha256(content);
  const text = content.toString("latin1").replace(/^\xEF\xBB\xBF|\r(?=\n)/g, "");
  return sha256(Buffer.from(text, "latin1"));
}

/** Undefined if nothing is at the path. A link or a folder in the way gives a value that matches no file's hash. */
export function localHash(folder: string, path: string): string | undefined {
  const file = join(folder, path);
  let reached = folder;
  for (const name of path.split("/")) {
    reached = join(reached, name);
    const entry = lstatSync(reached, { throwIfNoEntry: false });
    if (!entry) return undefined;
    if (reached === file ? !entry.isFile() : !entry.isDirectory()) return "other";
  }
  return hashOf(readFileSync(file));
}

/** The lockfile's own problems, and each copied file that is no longer what it records. */
export async function driftOf(folder: string): Promise<Diagnostic[]> {
  const { locked, diagnostics } = await readLock(folder);
  const drift = locked.flatMap(({ name, url, commit, files }) =>
    Object.entries(files).flatMap(([path, hash]) => {
      const found = localHash(folder, path);
      if (found === hash) return [];
      const [code, how] = found
        ? ["added_file_edited", "edited"]
        : ["added_file_missing", "deleted"];
      const msg = `This file has been ${how} since it came from ${quoted(url)} at ${commit.slice(0, 12)}.`;
      const remedy = `Restore it, or delete the entry of ${quoted(name)} from ${LOCK_FILE}, which ends its updates.`;
      return { ...warning(code, START, msg, remedy), file: join(folder, path) };
    }),
  );
  return [...diagnostics, ...drift];
}
