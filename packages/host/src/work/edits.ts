import { beginEdits, endEdits, unendedEdits } from "@troupe/services/edits";
import { type OpenWorkspace, secretsOf } from "@troupe/workspace";
import { Tally } from "../loop/queue.js";
import { logTo, thrown } from "../monitor/log.js";
import type { Logger } from "../monitor/logger.js";
import type { EditWatch } from "../turn/edit-watch.js";

/** Keeps the record of what operations with no worktree change. A failure to do so never stops their work. */
export class Edits {
  readonly #watching = new Tally();
  /** Operations whose edit record a killed host left open. Each is closed by its next turn or check, or its stop. */
  readonly #unended: Set<string>;
  /** Scans of the working copy run one at a time, so that many sessions cost no more memory than one. */
  #line = Promise.resolve();

  constructor(
    readonly workspace: OpenWorkspace,
    readonly logger: Logger | undefined,
  ) {
    this.#unended = new Set(unendedEdits(workspace.storage));
  }

  watch(operation: string, env = this.workspace.env): EditWatch {
    const inLine = (step: typeof beginEdits) => {
      this.#line = this.#line
        .then(() => step({ ...this.workspace, env }, operation))
        .catch((error) => this.#report(error, operation));
      return this.#line;
    };
    let begun: Promise<void> | undefined;
    let isOver = false;
    const watch = {
      isOn: false,
      begin: () => {
        if (isOver) return Promise.resolve();
        if (!begun) this.#watching.add(operation, 1);
        watch.isOn = true;
        begun ??= inLine(beginEdits);
        return begun;
      },
      end: () => {
        const wasOn = watch.isOn;
        isOver = true;
        watch.isOn = false;
        if (wasOn) this.#watching.add(operation, -1);
        const mustEnd = this.#unended.delete(operation) || wasOn;
        return mustEnd && !this.#watching.has(operation) ? inLine(endEdits) : undefined;
      },
    };
    return watch;
  }

  #report(error: unknown, root: string): void {
    const log = logTo(this.logger, this.workspace.storage, secretsOf(this.workspace, {}));
    const msg = "The files that the operation changes could not be recorded.";
    log("warn", { event: "edits_not_recorded", msg, root, ...thrown(error) });
  }
}
