import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { sha256, TroupeError } from "@troupe/core";
import { type Environment, isWritable } from "@troupe/exec";
import { volumeInUse } from "./home.js";

export type StateFiles = ReturnType<typeof stateFiles>;

const IGNORE_ALL = "*\n";

/**
 * Where a workspace's state is now. In a git repository it belongs in the git folder, which `git clean`
 * leaves alone and nothing commits, and `.nxs/` holds links to it. Elsewhere it is in `.nxs/`. Other
 * programs may use that folder too, hence `troupe/`. With `NXS_STATE_DIR`, a folder there takes the place
 * of `.nxs/`, and nothing is written in the workspace or its git folder.
 */
export function stateFiles(root: string, env: Environment) {
  const volume = volumeInUse(env);
  const folder = volume ? join(volume, "workspaces", nameOnVolume(root)) : join(root, ".nxs");
  const git = gitFolderOf(root);
  const links = { own: join(folder, "troupe"), database: join(folder, "workspace.db") };
  const home = (git && !volume ? homeIn(git, root) : undefined) ?? links.own;
  const own = volume || existsSync(home) ? home : (formerFolder(root, git) ?? home);
  const isPlain =
    own === links.own &&
    home === own &&
    ignoresAll(folder) &&
    !existsSync(join(own, "workspace.db"));
  const databaseHome = isPlain ? links.database : join(own, "workspace.db");
  return {
    root,
    /** The folder that holds the state of this workspace and of others, if `NXS_STATE_DIR` is set. */
    volume,
    folder,
    git,
    links,
    /** Where `own` and `database` belong. They may be elsewhere until `openAtHome` has moved them there. */
    home,
    databaseHome,
    own,
    /** Where the link to the state leads, if the workspace has lost the git folder that holds it. */
    lost: existsSync(own) ? undefined : lostTarget(links.own, git),
    database: entryAt(links.database)?.isFile() ? links.database : databaseHome,
    agentLogs: join(folder, "agent-logs"),
    commands: join(own, "bin"),
    checkLogs: join(own, "checks"),
    /** What operations with no worktree have changed. */
    edits: join(own, "edits"),
    /** What other runtimes keep for each session. */
    sessions: join(own, "sessions"),
    /** Each sandbox's record of the protected files that it cannot keep a command from making. */
    unmounted: join(own, "unmounted"),
    hostLock: join(own, "host.lock"),
    hostSocket: join(own, "host.sock"),
    daemonLock: join(own, "daemon.lock"),
    daemonSocket: join(own, "daemon.sock"),
    hostLog: join(own, "host.log"),
  };
}

/** Named after the checkout's path, which is all that stays the same from one container to the next. */
const nameOnVolume = (root: string) =>
  `${basename(root)
    .replace(/[^\w-]/g, "_")
    .slice(0, 20)}-${sha256(root).slice(-12)}`;

/** What is at the path, and not what a link there leads to. */
export const entryAt = (path: string) => lstatSync(path, { throwIfNoEntry: false });

/** In a linked worktree or a submodule, `.git` is a file that names the folder. */
function gitFolderOf(root: string): string | undefined {
  const top = repositoryTop(root);
  if (!top) return undefined;
  const entry = join(top, ".git");
  const named = statSync(entry).isFile() && /^gitdir: (.*)/.exec(readFileSync(entry, "utf8"))?.[1];
  const git = named ? resolve(top, named) : entry;
  return existsSync(join(git, "HEAD")) ? git : undefined;
}

/** A repository may hold several workspaces. Undefined if its git folder is not ours to write in. */
function homeIn(git: string, root: string): string | undefined {
  const home = homePath(git, root);
  return existsSync(home) || isWritable(git) ? home : undefined;
}

/** Hashes a relative path, so it stays the same when the repository moves as a whole. */
const homePath = (git: string, root: string) =>
  join(git, "troupe", sha256(relative(git, root)).slice(-12));

/**
 * Finds the state from before the repository existed, or before the workspace moved within it. It ignores
 * state that belongs to a folder from which this one was copied.
 */
function formerFolder(root: string, git: string | undefined): string | undefined {
  const link = join(root, ".nxs", "troupe");
  const entry = entryAt(link);
  if (entry?.isDirectory()) return link;
  const all = git && join(git, "troupe");
  const others = all && existsSync(all) ? readdirSync(all).map((name) => join(all, name)) : [];
  const linked = entry?.isSymbolicLink() ? [resolve(dirname(link), readlinkSync(link))] : [];
  return [...linked, ...others].find((folder) => {
    const note = join(folder, "workspace");
    return existsSync(note) && readFileSync(note, "utf8") === folderId(root);
  });
}

/** An id that survives a rename. It includes the birth time, since an inode may be reused for a new folder. */
function folderId(folder: string): string {
  const { ino, birthtimeNs } = statSync(folder, { bigint: true });
  return `${ino} ${birthtimeNs}`;
}

/**
 * The target of a broken link to the state, if its git folder is gone. Undefined for a copy within the
 * repository, and if only this workspace's state has been deleted.
 */
function lostTarget(link: string, git: string | undefined): string | undefined {
  if (!entryAt(link)?.isSymbolicLink() || existsSync(link)) return undefined;
  const target = resolve(dirname(link), readlinkSync(link));
  const isKnown =
    existsSync(dirname(target)) || (git && existsSync(join(git, "troupe", basename(target))));
  return isKnown ? undefined : target;
}

/** Throws if the state is lost. Starting empty would hide the loss, and then replace the only link to the state. */
export function checkNotLost({ lost, links }: StateFiles): void {
  if (!lost) return;
  const msg = `This workspace's state was kept in its repository's git folder, as troupe/${basename(lost)}, and the link ${links.own} no longer leads there. Put that folder in the link's place, or delete the link to start afresh.`;
  throw new TroupeError("not_found", "state_left_behind", msg);
}

/** Another program's `.gitignore` is not ours to change, and may not cover what we keep. */
function ignoresAll(folder: string): boolean {
  const file = join(folder, ".gitignore");
  return !existsSync(file) || readFileSync(file, "utf8").trim() === IGNORE_ALL.trim();
}

/** Creates what is missing of the folders and links, private to their user and ignored by git. */
export function prepareStateFolder(files: StateFiles): void {
  const { root, volume, folder, git, own, links, database } = files;
  if (!existsSync(root)) throw workspaceGone(`${root} has been moved or deleted.`);
  checkNotLost(files);
  if (volume) preparePrivateFolder(volume);
  preparePrivateFolder(folder);
  preparePrivateFolder(own);
  const isInGit = git !== undefined && own !== links.own;
  if (isInGit && own === files.home) keepAs(join(own, "workspace"), folderId(root));
  if (isInGit && !ignoresAll(folder)) return;
  link(links.own, own);
  link(links.database, database);
}

export function preparePrivateFolder(folder: string): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const stats = statSync(folder, { throwIfNoEntry: false });
  if (stats && stats.mode & 0o077 && stats.uid === process.getuid?.())
    chmodSync(folder, stats.mode & 0o700);
  const ignore = join(folder, ".gitignore");
  if (!existsSync(ignore)) writeWhole(ignore, IGNORE_ALL);
}

function keepAs(file: string, content: string): void {
  if (!existsSync(file) || readFileSync(file, "utf8") !== content) writeWhole(file, content);
}

/** Only a link is ever replaced or removed. */
function link(path: string, target: string): void {
  const entry = entryAt(path);
  const text = relative(dirname(path), target);
  if (entry && (!entry.isSymbolicLink() || readlinkSync(path) === text)) return;
  if (path === target) {
    // Remove a dangling link, such as one into a git folder that has been deleted.
    if (entry && !existsSync(path)) rmSync(path, { force: true });
    return;
  }
  const draft = `${path}.${process.pid}.tmp`;
  symlinkSync(text, draft);
  renameSync(draft, path);
}

export function workspaceGone(what: string): TroupeError {
  const msg = `${what} This process does no more work there. Run the command, or start the program, again in the workspace.`;
  return new TroupeError("conflict", "workspace_gone", msg);
}

/** A reader finds the old content or the new, never a part. */
export function writeWhole(file: string, content: string | Uint8Array, mode = 0o600): void {
  const draft = `${file}.${process.pid}.tmp`;
  try {
    writeFileSync(draft, content, { mode });
    renameSync(draft, file);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}

/**
 * The workspace's root, with links resolved. In a session's or a step's shell it is `NXC_WORKSPACE`, whatever
 * the current folder is.
 */
export function locateWorkspace(cwd: string, env: Environment): string {
  if ((env.NXC_SESSION || env.NXC_THREAD) && env.NXC_WORKSPACE)
    return realpathSync(env.NXC_WORKSPACE);
  const start = realpathSync(cwd);
  // `git clean` may have taken both folders from a workspace that has state.
  const git = gitFolderOf(start);
  const isRoot = (folder: string) =>
    has(folder, ".nxs") ||
    has(folder, ".nxs-personas") ||
    (!!git && existsSync(homePath(git, folder)));
  return nearest(start, isRoot) ?? repositoryTop(start) ?? start;
}

const has = (folder: string, name: string) => existsSync(join(folder, name));
export const repositoryTop = (start: string) => nearest(start, (folder) => has(folder, ".git"));

function nearest(start: string, isIt: (folder: string) => boolean): string | undefined {
  for (let folder = start; ; folder = dirname(folder)) {
    if (isIt(folder)) return folder;
    if (folder === dirname(folder)) return undefined;
  }
}
