import type { Commit, Tree } from "../scenario/repository.js";
import type { Declared } from "../scenario/team.js";
import type { History, Logged, Written } from "./history.js";

/** What an invariant may know of a workspace. None of it comes from the code under test. */
export interface Observed {
  history: History;
  declared: Declared;
  /** The kinds of thing that have happened in this run. */
  cases: Set<string>;
  now(): number;
  /** The sessions whose turns run in a live process, here or in the named workspace. */
  runningSessions(workspace?: string): string[];
  historyOf(workspace: string): History;
  /** The other workspaces, or the other machines' copies of this one. */
  peers(): History[];
  /** What a machine had published while the others did not trust it. */
  strangersNotes: ReadonlySet<string>;
}

/** What is wrong, a sentence at a time. */
type Problems = Iterable<string>;

/**
 * One invariant in one workspace. Each method is called on the event that it is named for, and returns the problems.
 */
export interface Invariant {
  logged?(event: Logged): Problems;
  /** Like `logged`, for an event that another machine wrote. */
  arrived?(event: Logged): Problems;
  written?(row: Written): Problems;
  /** After all the events and entries of a commit. */
  committed?(operations: ReadonlySet<string>): Problems;
  acknowledged?(note: string): Problems;
  turnBegan?(session: string, others: string[]): Problems;
  turnEnded?(session: string): Problems;
  /** A request for a summary comes with no conversation, since the persona does not act on it. */
  modelAsked?(session: string, conversation: string | undefined): Problems;
  commandRan?(session: string, line: string): Problems;
  /** A workflow's program has been started. */
  programRan?(instance: string, branch: number | undefined): Problems;
  checkRan?(command: string, files: Tree, passed: boolean): Problems;
  /** The product has advanced the base to this commit. */
  landed?(commit: Commit): Problems;
  /** Nothing is running anywhere, and no timer is set. */
  atRest?(): Problems;
  /** All is at rest, and no machine has anything left to publish or to read. */
  exchanged?(): Problems;
}

export type Watcher = (workspace: Observed) => Invariant;

export const NONE: Problems = [];

export const notesIn = (text: string): string[] =>
  text.match(/note-\d+(-long-enough-to-quote)?/g) ?? [];
