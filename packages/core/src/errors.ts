import type { Diagnostic } from "./diagnostics.js";

export type ErrorKind = "validation" | "not_found" | "refused" | "conflict" | "internal";

/** A failure with a stable code and a message that names the cause and the next step. */
export class TroupeError extends Error {
  override readonly name = "TroupeError";
  readonly kind: ErrorKind;
  readonly code: string;
  /** The problems in the user's files behind this error, if any. */
  readonly diagnostics: readonly Diagnostic[];

  constructor(
    kind: ErrorKind,
    code: string,
    message: string,
    options: { cause?: unknown; diagnostics?: readonly Diagnostic[] } = {},
  ) {
    super(message, options);
    this.kind = kind;
    this.code = code;
    this.diagnostics = options.diagnostics ?? [];
  }
}

/** Something worth knowing about a command that nevertheless succeeded. */
export interface Warning {
  code: string;
  msg: string;
  [detail: string]: unknown;
}

/** The `code` of a system or library error, such as `ENOENT` or `SQLITE_BUSY`. */
export function errorCode(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | null)?.code;
  return typeof code === "string" ? code : undefined;
}

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
