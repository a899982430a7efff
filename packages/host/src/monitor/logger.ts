/** A method for each log level. `console` and a pino logger both fit. Errors that a logger throws are ignored. */
export type Logger = Record<LogLevel, (entry: LogEntry) => unknown>;

export type LogLevel = "info" | "warn" | "error";

/** One entry of the log. Secrets are masked before it reaches the logger. */
export interface LogEntry {
  /** Stable, such as `tool_failed`. Later releases may add more. */
  event: string;
  msg: string;
  [field: string]: unknown;
}
