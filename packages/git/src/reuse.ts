// Writing and deleting the files is most of a worktree's cost. So one that is given up can pass its
// unchanged files to the next. Nothing that a persona could have written decides which those are.

import {
  lstatSync,
  mkdtempSync,
  readFileSync,
  renameSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { readdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Git } from "./git.js";

/** How long files wait for a worktree that wants them. */
const OFFER_MS = 1000;

/** The index that git wrote at checkout, and when. It holds each file's ctime, which no program can set back. */
export interface WrittenFiles {
  index: Buffer;
  writtenAt: Date;
}

interface Offer extends WrittenFiles {
  folder: string;
  end(): void;
}

/** By repository. */
const offers = new Map<string, Set<Offer>>();

/** Resolves when the folder has been taken, or nobody wants it. */
export function offerFiles(common: string, folder: string, written: WrittenFiles): Promise<void> {
  const open = offers.get(common) ?? new Set();
  return new Promise((resolve) => {
    const end = () => {
      clearTimeout(timer);
      open.delete(offer);
      if (open.size === 0) offers.delete(common);
      resolve();
    };
    const timer = setTimeout(end, OFFER_MS);
    const offer = { ...written, folder, end };
    offers.set(common, open.add(offer));
  });
}

/** Moves a folder that is on offer to this path. */
export function takeFiles(common: string, path: string): WrittenFiles | undefined {
  const [offer] = offers.get(common) ?? [];
  if (!offer) return undefined;
  offer.end();
  renameSync(offer.folder, path);
  return offer;
}

/** Writes the files of HEAD that the index does not show to be there, and takes out those that HEAD lacks. */
export async function checkOut(git: Git, admin: string): Promise<WrittenFiles> {
  const config = {
    "core.trustctime": "true",
    "core.checkStat": "default",
    "core.splitIndex": "false",
  };
  await git.run(["read-tree", "--reset", "-u", "HEAD"], { config });
  const file = join(admin, "index");
  return { index: readFileSync(file), writtenAt: statSync(file).mtime };
}

/** Moves the tracked files of a taken folder into a new worktree, for `checkOut` to compare. The rest stays behind. */
export async function moveIn(git: Git, admin: string, taken: string, earlier: WrittenFiles) {
  const file = join(admin, "index");
  writeFileSync(file, earlier.index);
  // Keeps the index's mtime: git rereads each file that is as new as the index, whose time could hide a change.
  utimesSync(file, earlier.writtenAt, earlier.writtenAt);
  const [listed, attributes] = await Promise.all([
    git.list(["ls-files", "-z", "-t"]),
    git.run(["diff-index", "--cached", "--name-only", "HEAD", "--", ":(glob)**/.gitattributes"]),
  ]);
  // Under different `.gitattributes`, the same content is checked out as different files.
  if (attributes !== "") return;

  // Only `H` entries are on disk: a path that a sparse checkout leaves out has another letter.
  const files = new Set(listed.flatMap((it) => (it.startsWith("H ") ? it.slice(2) : [])));
  const folders = new Set<string>();
  for (const path of files) {
    for (let at = dirname(path); at !== "." && !folders.has(at); at = dirname(at)) folders.add(at);
  }
  const { mode } = statSync(git.cwd);
  const strays = mkdtempSync(join(taken, ".strays-"));
  let count = 0;

  async function sortOut(folder: string): Promise<void> {
    for (const entry of await readdir(join(taken, folder), { withFileTypes: true })) {
      const path = folder + entry.name;
      const isWanted = entry.isDirectory()
        ? folders.has(path) && lstatSync(join(taken, path)).mode === mode
        : files.has(path);
      if (isWanted && entry.isDirectory()) await sortOut(`${path}/`);
      if (isWanted && folder === "") renameSync(join(taken, path), join(git.cwd, path));
      if (!isWanted && folder !== "") renameSync(join(taken, path), join(strays, `${count++}`));
    }
  }
  await sortOut("");
}
