import {
  existsSync,
  linkSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
} from "node:fs";
import { join } from "node:path";
import { sha256, TroupeError } from "@troupe/core";
import type { Environment } from "@troupe/exec";
import { underLock } from "@troupe/store";
import {
  prepareStateFolder,
  type StateFiles,
  serviceFiles,
  stateFiles,
  writeWhole,
} from "@troupe/workspace";
import { discardWorkspaceKey, workspaceKey } from "./keys.js";

export interface Registration {
  name: string;
  root: string;
}

/** An entry of an earlier release has only the name and the root. */
interface Entry extends Registration {
  key?: string;
  /** The device and inode of the workspace's name file, which a move keeps and a copy does not. */
  file?: string;
}

/**
 * What has become of a registered workspace. A move to another disk counts as `deleted`. `unknown`: it
 * has left its folder, and there is no link to tell more.
 */
export type Whereabouts = "present" | "moved" | "deleted" | "unknown";

const nameFile = (env: Environment, root: string) => join(stateFiles(root, env).own, "name");

/** Named by a hash, because some file systems treat two spellings of a name as the same file. */
const entryFile = (env: Environment, name: string) =>
  join(serviceFiles(env).workspaces, `${sha256(name).slice(-32)}.json`);

/** A hard link to the name file. Its count of links says whether that file still exists somewhere. */
const linkFile = (env: Environment, name: string) => entryFile(env, name).replace(/json$/, "link");

export function storedName({ own }: StateFiles): string | undefined {
  const file = join(own, "name");
  return existsSync(file) ? readFileSync(file, "utf8").trim() || undefined : undefined;
}

/** The workspaces that are still where they were registered, by name. */
export function registeredWorkspaces(env: Environment): Registration[] {
  return entries(env)
    .filter((entry) => mayBePresent(env, entry))
    .map(({ name, root }) => ({ name, root }))
    .sort((a, b) => a.name.localeCompare(b.name));
}

/** Where a name was last registered. The workspace may have left since. */
export function registrationOf(env: Environment, name: string): Entry | undefined {
  return readEntry(entryFile(env, name));
}

export function whereaboutsOf(env: Environment, { name, root }: Registration): Whereabouts {
  const link = linkFile(env, name);
  const links = statSync(link, { throwIfNoEntry: false })?.nlink;
  const isNamed = storedName(stateFiles(root, env)) === name;
  if (links !== undefined && links > 1) {
    // A copy may have been put where the workspace was.
    return isNamed && fileId(link) === fileId(nameFile(env, root)) ? "present" : "moved";
  }
  if (isNamed) return "present";
  return links === undefined ? "unknown" : "deleted";
}

/** A workspace whose name cannot be read counts as present, so that its error does not fail the whole list. */
export function mayBePresent(env: Environment, registration: Registration): boolean {
  try {
    return whereaboutsOf(env, registration) === "present";
  } catch {
    return true;
  }
}

/**
 * Gives a folder a name, unless another folder on this machine still has it. A copy cannot take the name of
 * an original that still exists, and gets a new key when it takes any other name.
 */
export function register(env: Environment, { name, root }: Registration): void {
  const known = registrationOf(env, name);
  if (
    known?.root === root &&
    storedName(stateFiles(root, env)) === name &&
    known.file === fileId(nameFile(env, root))
  )
    return;
  const { workspaces, workspacesLock } = serviceFiles(env);
  mkdirSync(workspaces, { recursive: true, mode: 0o700 });
  underLock(workspacesLock, () => {
    const holder = registrationOf(env, name);
    if (holder && whereaboutsOf(env, holder) === "present" && isAnother(env, holder, root)) {
      throw taken(holder);
    }
    const former = storedName(stateFiles(root, env));
    const original = former === undefined ? undefined : originalOf(env, { name: former, root });
    if (original?.name === name) throw onlyCopy(original);

    const files = stateFiles(root, env);
    prepareStateFolder(files);
    if (original) discardWorkspaceKey(files);
    if (former !== name) writeWhole(nameFile(env, root), `${name}\n`);
    writeEntry(env, {
      name,
      root,
      key: workspaceKey(files).key,
      file: fileId(nameFile(env, root)),
    });
    if (former && former !== name && !original) {
      for (const file of [entryFile, linkFile]) rmSync(file(env, former), { force: true });
    }
  });
}

/** The workspace that this folder was copied from, found by name or key, if it may still exist. */
function originalOf(env: Environment, { name, root }: Registration): Entry | undefined {
  const holder = registrationOf(env, name);
  if (holder) return isAnother(env, holder, root) ? holder : undefined;
  // The original may have been renamed since the copy was made.
  const { key } = workspaceKey(stateFiles(root, env));
  return entries(env).find((entry) => entry.key === key && isAnother(env, entry, root));
}

function isAnother(env: Environment, entry: Entry, root: string): boolean {
  const own = fileId(nameFile(env, root));
  switch (whereaboutsOf(env, entry)) {
    case "present":
      return realpathSync(entry.root) !== realpathSync(root);
    case "moved":
      return fileId(linkFile(env, entry.name)) !== own;
    case "deleted":
      return false;
    case "unknown":
      // Only a move to another device gives the file a new inode.
      return entry.file !== own && deviceOf(entry.file) === deviceOf(own);
  }
}

function fileId(file: string): string {
  const stats = statSync(file, { bigint: true, throwIfNoEntry: false });
  return stats ? `${stats.dev}:${stats.ino}` : "";
}

const deviceOf = (id: string | undefined) => id?.split(":")[0];

function writeEntry(env: Environment, entry: Entry): void {
  const link = linkFile(env, entry.name);
  rmSync(link, { force: true });
  try {
    linkSync(nameFile(env, entry.root), link);
  } catch {
    // A hard link cannot cross file systems. Once this workspace leaves, its whereabouts are unknown.
  }
  writeWhole(entryFile(env, entry.name), `${JSON.stringify(entry)}\n`);
}

function entries(env: Environment): Entry[] {
  const folder = serviceFiles(env).workspaces;
  if (!existsSync(folder)) return [];
  return readdirSync(folder)
    .filter((file) => file.endsWith(".json"))
    .flatMap((file) => readEntry(join(folder, file)) ?? []);
}

/** A damaged entry counts as none, and the workspace's next `nxs name` writes it anew. */
function readEntry(path: string): Entry | undefined {
  try {
    const { name, root, key, file } = JSON.parse(readFileSync(path, "utf8"));
    if (typeof name !== "string" || typeof root !== "string") return undefined;
    return typeof key === "string" && typeof file === "string"
      ? { name, root, key, file }
      : { name, root };
  } catch {
    return undefined;
  }
}

function taken({ name, root }: Registration): TroupeError {
  const msg = `On this machine ${name} is the workspace in ${root}. Give one of the two another name with \`nxs name OWNER/REPO\`.`;
  return new TroupeError("conflict", "name_taken", msg);
}

function onlyCopy({ name, root }: Registration): TroupeError {
  const msg = `This folder is a copy of ${name}, which has moved from ${root}. Run \`nxs name\` where the original is now, and give the copy another name with \`nxs name OWNER/REPO\`.`;
  return new TroupeError("conflict", "name_taken", msg);
}
