/** Getting started. */
export interface SetupApi {
  /** Copies a starter team into `.nxs-personas/`, imports the project's set-up, and overwrites nothing. For a person only. */
  init(options?: { team?: string; provider?: InitProvider }): Promise<Initialized>;
  /** Copies the database to a new file while the team runs, and overwrites nothing. For a person only. */
  backup(request: { file: string; signal?: AbortSignal }): Promise<Backup>;
  /** @internal What the dashboard keeps between its starts. For a person only. */
  readPageRecords(kind: PageRecordKind): Promise<unknown[]>;
  /** @internal Null removes the record. */
  writePageRecord(kind: PageRecordKind, id: string, record: unknown): Promise<void>;
}

/** @internal */
export type PageRecordKind = "drafts" | "dismissed";

/** A server of Chat Completions, whose model every persona is to use. */
export interface InitProvider {
  baseUrl: string;
  model: string;
  /** The name of the variable that holds its key, if it needs one. */
  keyEnv?: string;
  contextWindow?: number;
}

export interface Initialized {
  team: string;
  path: string;
  /** The persona or channel to give work to. */
  entry: string;
  /** Files, from `path`. */
  created: string[];
  /** The team's personas and channels that were declared here already, and stay as they are. */
  kept: string[];
  /** What this call wrote under `import` in `nxs.yaml`, and the personas that came of it. Null if it wrote nothing. */
  imported: {
    paths: { personas?: string[]; skills?: string[]; mcp?: string[] };
    personas: string[];
    /** The warnings that `check` has for those files. */
    warnings: number;
  } | null;
  /** The model that this call wrote under `models` in `nxs.yaml`, as `PROVIDER/ID`. */
  model: string | null;
  /** The hosts of the project's package managers, if this call wrote them to `sandbox.network` in `nxs.yaml`. */
  network: string[];
  /** Null unless this call wrote a channel that works in a git worktree. */
  worktree: {
    /** The project's test command. Null if none was found, and the channel has no test step. */
    test: string | null;
    /**
     * The lines of `nxs.yaml` that install what the tests need. They are `written` only if there
     * was no such file. Null if nothing needs installing, or a setup is declared already.
     */
    settings: { file: string; text: string; written: boolean } | null;
  } | null;
}

export interface Backup {
  /** Absolute. A relative one is taken from the folder that the workspace was opened in. */
  file: string;
  bytes: number;
}
