import { TroupeError } from "./errors.js";

/** A problem in a user's file. Lines and columns count from 1. */
export interface Diagnostic {
  severity: "error" | "warning";
  code: string;
  file: string;
  line: number;
  column: number;
  msg: string;
  remedy: string;
}

export function formatDiagnostic(problem: Diagnostic): string {
  const { file, line, column, severity, code, msg, remedy } = problem;
  return `${file}:${line}:${column}: ${severity} ${code}: ${msg}\n  ${remedy}`;
}

/** Throws one error that lists every error among the diagnostics. Warnings pass. */
export function throwOnErrors(code: string, diagnostics: readonly Diagnostic[]): void {
  const errors = diagnostics.filter((problem) => problem.severity === "error");
  if (errors.length === 0) return;
  const message = errors.map(formatDiagnostic).join("\n");
  throw new TroupeError("validation", code, message, { diagnostics: errors });
}
