// The stand-in for `fs` loads this file, so it imports nothing of the product.

/** By path, a file's text. Every text that is written occurs once in a run. */
export type Tree = Readonly<Record<string, string>>;

export interface Commit {
  id: string;
  tree: Tree;
  parents: Commit[];
  message: string;
}

export interface Folder {
  branch: string;
  files: Tree;
  /** The conflicting paths of the last merge, until the next save. */
  conflicts: string[];
  /** The conflicting paths of the last merge that had any. A save names those that still hold markers. */
  unmerged?: string[];
  checkpoint?: { key: string; commit: string } | undefined;
}

export const BASE = "main";
export const MARKERS = "<<<<<<<";

/** By path, the worktrees of every repository in the run that is being played. */
export const folders = new Map<string, Folder>();

/** A git repository in memory. Its base is a straight line of commits. */
export class Repository {
  readonly commits = new Map<string, Commit>();
  readonly branches = new Map<string, Commit>();
  /** Oldest first. */
  readonly base: Commit[] = [this.commit({}, [], "Start")];

  get tip(): Commit {
    return this.base.at(-1) as Commit;
  }

  /** Moves no branch. */
  commit(tree: Tree, parents: Commit[], message: string): Commit {
    const commit = { id: `commit-${this.commits.size + 1}`, tree, parents, message };
    this.commits.set(commit.id, commit);
    return commit;
  }

  /** The newest commit of the base that is this commit or an ancestor of it. */
  mergeBase(commit: Commit): Commit {
    const behind = new Set([commit]);
    for (const { parents } of behind) for (const parent of parents) behind.add(parent);
    return this.base.findLast((it) => behind.has(it)) as Commit;
  }
}

/** Equal trees have equal ids, and the id is the tree in JSON. */
export const idOf = (tree: Tree): string => JSON.stringify(tree, Object.keys(tree).sort());

export const pathsBetween = (from: Tree, to: Tree): string[] =>
  Object.keys({ ...from, ...to })
    .filter((path) => from[path] !== to[path])
    .sort();

/** A path that is given no text is deleted. */
export function changed(tree: Tree, texts: Record<string, string | undefined>): Tree {
  const entries = Object.entries({ ...tree, ...texts });
  return Object.fromEntries(entries.filter(([, text]) => text !== undefined)) as Tree;
}

/** A file that both sides have changed, and not alike, is a conflict and gets markers. */
export function merged(origin: Tree, ours: Tree, theirs: Tree) {
  const paths = pathsBetween(origin, theirs);
  const conflicts = paths.filter((path) => ![origin[path], theirs[path]].includes(ours[path]));
  const textOf = (path: string) =>
    conflicts.includes(path) ? `${MARKERS} ${ours[path]} ${theirs[path]}` : theirs[path];
  const tree = changed(ours, Object.fromEntries(paths.map((path) => [path, textOf(path)])));
  return { tree, conflicts };
}

export const markedIn = (tree: Tree): string[] =>
  Object.keys(tree).filter((path) => tree[path]?.includes(MARKERS));

/** The operation that a landing's message names. */
export const operationOf = (message: string): string =>
  /^Troupe-Thread: (.+)$/m.exec(message)?.[1] ?? "";
