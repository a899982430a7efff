export { branchName, deleteBranch, findBase } from "./branches.js";
export { diffOf, type FileChange, lettersBetween, type Snapshot } from "./changes.js";
export { type FetchedFile, fetchFiles } from "./fetched.js";
export type { FileVersion } from "./file-versions.js";
export { type Place, waitForLeftovers } from "./git.js";
export { pruneWorktree } from "./leftover.js";
export { gitAccess } from "./sandbox.js";
export { fileAt, throwawayCopy } from "./throwaway.js";
export {
  type Baseline,
  baselineOf,
  editsSince,
  type FileEdit,
  isSameVersion,
} from "./working-copy.js";
export { Worktree } from "./worktree.js";
