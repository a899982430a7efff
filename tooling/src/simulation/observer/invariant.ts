import type { RunningTurn } from "../world/turn.js";
import type { Workspace } from "../world/workspace.js";
import type { Logged, Written } from "./ledger.js";

/** What is wrong, a sentence at a time. */
type Problems = Iterable<string>;

/** One promise, watched in one workspace. It is told only of what it has a method for. */
export interface Invariant {
  logged?(event: Logged): Problems;
  written?(row: Written): Problems;
  /** After all the events and entries of a commit. */
  committed?(operations: ReadonlySet<string>): Problems;
  acknowledged?(note: string): Problems;
  turnBegan?(turn: RunningTurn, others: RunningTurn[]): Problems;
  /** A request for a summary comes with no conversation, since the persona does not act on it. */
  modelAsked?(session: string, conversation: string | undefined): Problems;
  commandRan?(session: string, line: string): Problems;
  /** Nothing is running or armed anywhere. */
  atRest?(): Problems;
}

export type Watcher = (workspace: Workspace) => Invariant;

export const NONE: Problems = [];

export const notesIn = (text: string): string[] => text.match(/note-\d+/g) ?? [];
