import { lines, paragraphs, quoted } from "../text/format.js";

/** How a `run` step's command, or the worktree's set-up, has ended. */
export interface CommandOutcome {
  command: string;
  /** A phrase such as "exited with 1". Undefined if it passed. */
  problem: string | undefined;
  /** The start and the end of its output. */
  output: string;
  log: string;
  /** Whether the file, too, has only the start and the end. */
  isLogCut?: boolean;
}

const list = (paths: readonly string[]) =>
  lines(
    ...paths.slice(0, 100).map((path) => `- ${quoted(path)}`),
    paths.length > 100 && `- and ${paths.length - 100} more`,
  );

/** What the engine answers for a step that needs no model. People and models read the same words. */
export const jobTexts = {
  outcome({ command, problem, output, log, isLogCut }: CommandOutcome): string {
    if (!problem) return `Passed: ${command}`;
    return paragraphs(
      `This command ${problem}: ${command}`,
      output.trim() || "It printed nothing.",
      `${isLogCut ? "More of the" : "The whole"} output is in ${log}`,
    );
  },
  redAfterMerge: (base: string, outcome: string) =>
    paragraphs(
      `Not landed: the checks ran again on the tree as it is now, with the tip of ${base} in it.`,
      outcome,
    ),
  conflict: (base: string, paths: readonly string[]) =>
    paragraphs(
      `Not landed: ${base} has moved on, and merging it gave conflicts in these files. The merge is committed, with its markers. Edit each file so that both sides' intent is kept, and no marker is left.`,
      list(paths),
    ),
  markersLeft: (paths: readonly string[]) =>
    paragraphs("Not landed: these files still hold conflict markers.", list(paths)),
  notPassed: (reasons: readonly string[], operation: string) =>
    `Not landed, because the work has not passed: ${reasons.join(" ")} \`nxc land --thread ${operation} --accept\` lands it all the same.`,
  governs: (paths: readonly string[], operation: string) =>
    paragraphs(
      `Not landed, because the change touches what governs the team. Read it with \`nxc diff --thread ${operation}\`; \`nxc land --thread ${operation}\` lands it.`,
      list(paths),
    ),
  stuck: (cause: string, branch: string | null) =>
    paragraphs(`Not landed: ${cause}`, branch !== null && `The work is on the branch ${branch}.`),
  notRun: (cause: string) => `The check could not be run: ${cause}`,
  landed: (base: string, commit: string) => `Landed on ${base} as ${commit}.`,
  nothingToLand: (base: string) =>
    `Nothing to land: the branch holds no change that ${base} lacks.`,
} as const;

export const noWorktree = ({ msg }: { msg: string }): string =>
  paragraphs(
    "The work has not started, because its worktree could not be made. A reply tries again.",
    msg,
  );
