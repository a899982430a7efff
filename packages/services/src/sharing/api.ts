import type { Diagnostic } from "@troupe/core";

/** Personas, channels and rules that come from other git repositories. For a person only. */
export interface SharingApi {
  /** Copies them into `.nxs-personas/` and records where they came from. It overwrites nothing. */
  add(request: AddRequest): Promise<TeamChanges>;
  /** Compares what was added with its sources. It writes only with `accept`, and never over a local edit. */
  update(request?: UpdateRequest): Promise<TeamChanges>;
}

export interface AddRequest {
  /** A git URL or a repository's path, and optionally `#` with a branch, tag or whole commit id. */
  source: string;
  /** Each brings its members and the rules that it names. Default: all that the source declares. */
  names?: readonly string[];
  /** Plan, and write nothing. */
  dryRun?: boolean;
}

export interface UpdateRequest {
  /** Default: all that was added. */
  names?: readonly string[];
  /** Follow this branch, tag or commit from now on. */
  ref?: string;
  /** The `id` of the changes that were reviewed, or `true` for whatever the sources hold now. */
  accept?: string | true;
}

export interface TeamChanges {
  /** Names exactly these changes. Null if there is nothing to write. */
  id: string | null;
  written: boolean;
  items: SharedItem[];
  /** The warnings that the changes bring to this workspace. */
  diagnostics: Diagnostic[];
}

export interface SharedItem {
  kind: "persona" | "channel" | "rule";
  name: string;
  url: string;
  ref: string | null;
  /** The source's commit that was read. */
  commit: string;
  /**
   * Only the first two write files. `kept`: this workspace has one of that name. `conflict`: the source
   * changed a file that was edited here. `gone`: the source no longer declares it.
   */
  state: "added" | "updated" | "unchanged" | "kept" | "conflict" | "gone";
  /** The files that the source changed, relative to `.nxs-personas/`. `diff` starts from what is on disk. */
  files: { path: string; diff: string; conflict: boolean }[];
  /** The source's hidden files, submodules, and links that lead to no file of its own. */
  left_out: string[];
  /** What it may do in this workspace, if it is added or updated. `new`: it may not do so yet. */
  may: { what: string; value: string; new: boolean }[];
}
