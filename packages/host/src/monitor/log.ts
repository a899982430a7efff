import { appendFileSync, copyFileSync, statSync, truncateSync } from "node:fs";
import { errorMessage, type Secrets, timeText } from "@troupe/core";
import type { Storage } from "@troupe/workspace";
import type { LogEntry, Logger, LogLevel } from "./logger.js";

export type Log = (level: LogLevel, entry: LogEntry) => void;

export const LONGEST_LOG_BYTES = 10 * 2 ** 20;
const LONGEST_TEXT = 4000;

/** Writes to the app's logger, or else to the host's log file. It never throws. */
export function logTo(logger: Logger | undefined, storage: Storage, secrets: Secrets): Log {
  return (level, given) => {
    try {
      const entry = shown(given, secrets);
      if (logger) Promise.resolve(logger[level](entry)).catch(() => {});
      else append(storage.files.hostLog, { at: timeText(storage.clock.now()), level, ...entry });
    } catch {
      // A full disk or a faulty logger is no reason to stop the work.
    }
  };
}

/** Masks each text before truncating it, since truncating first could leave part of a secret unmasked. */
function shown({ event, ...fields }: LogEntry, { mask }: Secrets): LogEntry {
  const entries = Object.entries(fields).map(([name, value]) => [
    name,
    typeof value === "string" ? mask(value).slice(0, LONGEST_TEXT) : value,
  ]);
  return { event, ...Object.fromEntries(entries) };
}

function append(file: string, line: object): void {
  rotateLog(file);
  appendFileSync(file, `${JSON.stringify(line)}\n`, { mode: 0o600 });
}

/** The log fields that describe a thrown error. */
export function thrown(error: unknown): { error: string; stack?: string } {
  return { error: errorMessage(error), ...(error instanceof Error && { stack: error.stack }) };
}

/**
 * Moves a full log's lines to `FILE.1`. The file is also held open for appending, as a process's standard
 * error, so it is emptied and not renamed.
 */
export function rotateLog(file: string): void {
  const size = statSync(file, { throwIfNoEntry: false })?.size ?? 0;
  if (size <= LONGEST_LOG_BYTES) return;
  copyFileSync(file, `${file}.1`);
  truncateSync(file);
}
