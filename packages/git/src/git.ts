import { realpathSync } from "node:fs";
import { errorMessage, formatDuration, TroupeError } from "@troupe/core";
import { type Finished, runFinishing, waitForFinishing } from "@troupe/exec";

export interface Place {
  /** The workspace's folder in the person's checkout. */
  root: string;
  env: Record<string, string | undefined>;
}

export interface RunOptions {
  /** Git's settings for this one command. */
  config?: Record<string, string>;
  input?: string;
  maxBytes?: number | undefined;
  timeoutMs?: number;
  /** Whether the repository's hooks run. */
  hooks?: boolean;
  /** Lets `git status` store what it has seen in the index. In a person's checkout, that lock could be in their way. */
  refresh?: boolean;
}

export interface Result extends Finished {
  ok: boolean;
  text: string;
  /** What the program said about its failure, as a sentence for a person. */
  complaint: string;
}

const LEFTOVERS_MS = 60_000;
const MOST_COMPLAINT = 4000;

/** What a hook or an alias hands down. It would point git at another repository, or change its output. */
const MISLEADING =
  /^GIT_(DIR|WORK_TREE|IMPLICIT_WORK_TREE|COMMON_DIR|INDEX_FILE|PREFIX|INTERNAL_SUPER_PREFIX|NAMESPACE|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|QUARANTINE_PATH|GRAFT_FILE|SHALLOW_FILE|REPLACE_REF_BASE|CONFIG|CONFIG_PARAMETERS|CEILING_DIRECTORIES|\w+_PATHSPECS|DIFF_OPTS|EXTERNAL_DIFF|ATTR_SOURCE|REFLOG_ACTION|(AUTHOR|COMMITTER)_DATE)$/;

const UNATTENDED = {
  GIT_TERMINAL_PROMPT: "0",
  GCM_INTERACTIVE: "never",
  SSH_ASKPASS_REQUIRE: "never",
  GH_PROMPT_DISABLED: "1",
  GH_NO_UPDATE_NOTIFIER: "1",
  GH_FORCE_TTY: undefined,
  CLICOLOR_FORCE: undefined,
};

const SETTINGS = {
  "gc.auto": "0",
  "maintenance.auto": "false",
  // Older versions take any other value for a program's name.
  "core.fsmonitor": "",
  "core.quotePath": "false",
  "core.ignoreStat": "false",
  "rerere.enabled": "false",
  "submodule.recurse": "false",
};

/** Runs git in one folder, with no hooks, no questions and nothing left in the background. */
export class Git {
  constructor(
    readonly place: Place,
    readonly cwd: string = place.root,
    /** Settings for the commands that run anywhere but in the person's checkout. */
    readonly away: () => Promise<Record<string, string>> = async () => ({}),
  ) {}

  in(cwd: string): Git {
    return new Git(this.place, cwd, this.away);
  }

  /** What git prints, without the last line break. Throws `git_failed`. */
  async run(args: readonly string[], options?: RunOptions): Promise<string> {
    const { ok, text, complaint } = await this.attempt(args, options);
    if (ok) return text;
    throw new TroupeError(
      "refused",
      "git_failed",
      `git ${args[0]} failed in ${this.cwd}. ${complaint}`,
    );
  }

  /** The entries that a command prints with `-z`. */
  async list(args: readonly string[], options?: RunOptions): Promise<string[]> {
    return (await this.run(args, options)).split("\0").filter(Boolean);
  }

  async attempt(args: readonly string[], options: RunOptions = {}): Promise<Result> {
    const hooks = options.hooks ? {} : { "core.hooksPath": "/dev/null" };
    const away = this.cwd === this.place.root ? {} : await this.away();
    const settings = Object.entries({ ...SETTINGS, ...away, ...hooks, ...options.config });
    const flags = settings.flatMap(([key, value]) => ["-c", `${key}=${value}`]);
    const result = await this.program(["git", ...flags, ...args], options);
    if (result.exitCode !== 127) return result;
    throw new TroupeError(
      "not_found",
      "git_missing",
      `Install git, or put it on PATH. ${result.complaint}`,
    );
  }

  /** Runs another program in the same folder and environment as git. */
  async program(command: readonly string[], options: RunOptions = {}): Promise<Result> {
    const { cwd, place } = this;
    const inherited = Object.entries(place.env).filter(([name]) => !MISLEADING.test(name));
    const env = {
      ...Object.fromEntries(inherited),
      ...UNATTENDED,
      GIT_OPTIONAL_LOCKS: options.refresh ? "1" : "0",
    };
    const finished = await runFinishing(command, {
      ...options,
      cwd,
      env,
      owner: ownerOf(place),
    }).catch((cause) => {
      const message = `${command[0]} could not be started in ${cwd} (${errorMessage(cause)}).`;
      throw new TroupeError("refused", "git_failed", message, { cause });
    });
    const text = finished.stdout.toString().replace(/\n$/, "");
    const said = (finished.stderr.trim() || text).slice(0, MOST_COMPLAINT);
    const complaint =
      finished.stopped === "time"
        ? `${command[0]} did not finish within ${formatDuration(options.timeoutMs ?? 0)}. ${said}`
        : `${command[0]} says: ${said || `nothing (exit code ${finished.exitCode})`}`;
    return { ...finished, ok: finished.exitCode === 0, text, complaint };
  }
}

export const refOf = (branch: string): string => `refs/heads/${branch}`;

/** A pathspec for exactly this path. */
export const literal = (path: string): string => `:(literal)${path}`;

function ownerOf({ root }: Place): string {
  try {
    return realpathSync.native(root);
  } catch {
    return root;
  }
}

/** Waits, for a minute at most, for the git processes that a killed host started for this root. */
export function waitForLeftovers(place: Place): Promise<void> {
  return waitForFinishing(ownerOf(place), LEFTOVERS_MS);
}

const queues = new Map<string, Promise<unknown>>();

/** Runs the jobs of one key one after another. A failure of the file system becomes a `TroupeError`. */
export function inTurn<T>(key: string, job: () => Promise<T>): Promise<T> {
  const result = (queues.get(key) ?? Promise.resolve()).then(job).catch((cause) => {
    if (cause instanceof TroupeError) throw cause;
    throw new TroupeError("refused", "worktree_failed", errorMessage(cause), { cause });
  });
  const last: Promise<unknown> = result
    .catch(() => {})
    .then(() => queues.get(key) === last && queues.delete(key));
  queues.set(key, last);
  return result;
}
