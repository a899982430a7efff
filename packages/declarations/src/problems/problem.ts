import { type Diagnostic, nearest } from "@troupe/core";

export type Position = Pick<Diagnostic, "line" | "column">;

/** A name, and where it is written. */
export interface Mention extends Position {
  name: string;
}

/** A diagnostic without its file, so that it can be cached by content alone. */
export type Problem = Omit<Diagnostic, "file">;

/** The result of a check. `value` is absent when there is an error among the problems. */
export interface Checked<T> {
  value?: T;
  problems: Problem[];
}

export const START: Position = { line: 1, column: 1 };

const problemOf =
  (severity: Problem["severity"]) =>
  (code: string, { line, column }: Position, msg: string, remedy: string): Problem => ({
    severity,
    code,
    line,
    column,
    msg,
    remedy,
  });

export const error = problemOf("error");
export const warning = problemOf("warning");

export function asWarning(problem: Problem): Problem {
  return { ...problem, severity: "warning" };
}

/** The start of a remedy, or nothing when no candidate is near. */
export function didYouMean(word: string, candidates: readonly string[]): string {
  const meant = nearest(word, candidates);
  return meant ? `Did you mean ${quoted(meant)}? ` : "";
}

export function hasErrors(problems: readonly Problem[]): boolean {
  return problems.some((problem) => problem.severity === "error");
}

/** The problems of one file as diagnostics, sorted by position. */
export function inFile(file: string, problems: readonly Problem[]): Diagnostic[] {
  const diagnostics = problems.map((problem) => Object.assign({}, problem, { file }));
  return diagnostics.length > 1 ? byPlace(diagnostics) : diagnostics;
}

/** Sorted by file and position, so that the user opens each file once. */
export function byPlace(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  return diagnostics.toSorted((a, b) => {
    if (a.file !== b.file) return a.file < b.file ? -1 : 1;
    return a.line - b.line || a.column - b.column;
  });
}

const LONGEST_QUOTE = 120;

/** A user's text inside a message: short, on one line, and with invisible characters spelt out. */
export function quoted(text: string): string {
  const short = text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text;
  return `"${visible(short)}"`;
}

export function visible(text: string): string {
  return text.replace(/\p{C}|[^\S ]/gu, (char) => `\\u{${char.codePointAt(0)?.toString(16)}}`);
}
