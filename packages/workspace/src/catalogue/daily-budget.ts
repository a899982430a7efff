import { readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { pause, systemClock } from "@troupe/core";
import { type Budget, loadDailyBudget, type ParseCache, settlingMs } from "@troupe/declarations";
import { prepareStateFolder, type StateFiles, writeWhole } from "../places/state-folder.js";
import { borrowParseCache } from "./parse-cache.js";

/** A file that has not changed for this long is assumed to be completely written. */
const SAVED_MS = 1000;

const ofWorkspace = new WeakMap<StateFiles, DailyBudget>();

/** The workspace's `DailyBudget`, which all parts of a process share. */
export function dailyBudgetOf({ root, files }: { root: string; files: StateFiles }): DailyBudget {
  let daily = ofWorkspace.get(files);
  if (!daily) {
    daily = new DailyBudget(root, files);
    ofWorkspace.set(files, daily);
  }
  return daily;
}

/**
 * The daily budget, as `nxs.yaml` had it at the last `refresh`. A copy is kept in the state folder, so that
 * the budget still applies while the file is unusable, even in a process that starts then. Times here are
 * compared with file times, so they come from the system clock and are never simulated.
 */
class DailyBudget {
  budget: Budget | undefined;
  /** Why the file is unusable, if it is. `budget` is then the last one that was read from it. */
  unsure: string | undefined;
  /** The file's stamp at the last read. Undefined if the file could have changed since without its stamp changing. */
  #stamp: string | undefined;
  #reading: Promise<void> | undefined;
  readonly #file: string;
  readonly #parseCache: () => Promise<ParseCache>;

  constructor(
    readonly root: string,
    readonly files: StateFiles,
  ) {
    this.#file = join(root, "nxs.yaml");
    this.#parseCache = borrowParseCache(files, "team");
  }

  /** While the file is unchanged this is one `stat`, and there is nothing to wait for. */
  refresh(): Promise<void> | undefined {
    if (!this.#reading && this.#look().stamp === this.#stamp) return undefined;
    this.#reading ??= this.#read().finally(() => {
      this.#reading = undefined;
    });
    return this.#reading;
  }

  async #read(): Promise<void> {
    for (let waitedAt: string | undefined; ; ) {
      const { stamp, changedAt } = this.#look();
      const age = Date.now() - changedAt;
      const cache = await this.#parseCache();
      const read = await loadDailyBudget(this.root, cache);
      if (stamp !== this.#look().stamp) continue;
      const copy = this.#readCopy();
      const last = copy ?? this.budget;
      const budget = "budget" in read ? read.budget : last;
      // A half-written file may be valid but lack its budget, so wait before believing that a limit was removed.
      if (dropsLimit(last, budget) && age < SAVED_MS && waitedAt !== stamp) {
        waitedAt = stamp;
        await pause(systemClock, SAVED_MS - Math.max(age, 0), new AbortController().signal);
        continue;
      }
      if (JSON.stringify(budget) !== JSON.stringify(copy)) this.#writeCopy(budget);
      this.budget = budget;
      this.unsure = "unsure" in read ? read.unsure : undefined;
      const isFinal = Math.abs(age) > settlingMs(changedAt);
      const mayBeForged = changedAt > 0 && cache.forgedBy?.(this.#file);
      this.#stamp = isFinal && !mayBeForged ? stamp : undefined;
      return;
    }
  }

  #look(): { stamp: string; changedAt: number } {
    try {
      const stats = statSync(this.#file, { throwIfNoEntry: false });
      if (!stats) return { stamp: "missing", changedAt: 0 };
      return { stamp: `${stats.ino} ${stats.size} ${stats.ctimeMs}`, changedAt: stats.ctimeMs };
    } catch {
      return { stamp: "unreadable", changedAt: 0 };
    }
  }

  get #copy(): string {
    return join(this.files.own, "daily-budget.json");
  }

  #readCopy(): Budget | undefined {
    try {
      return JSON.parse(readFileSync(this.#copy, "utf8"));
    } catch {
      return undefined;
    }
  }

  #writeCopy(budget: Budget | undefined): void {
    try {
      prepareStateFolder(this.files);
      if (budget) writeWhole(this.#copy, JSON.stringify(budget));
      else rmSync(this.#copy, { force: true });
    } catch {
      // The budget still applies in this process, and the next read tries again to write the copy.
    }
  }
}

const dropsLimit = (before: Budget | undefined, after: Budget | undefined) =>
  Boolean((before?.tokens && !after?.tokens) || (before?.usd && !after?.usd));
