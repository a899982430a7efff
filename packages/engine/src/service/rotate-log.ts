import { copyFileSync, statSync, truncateSync } from "node:fs";

export const LONGEST_LOG_BYTES = 10 * 2 ** 20;

/**
 * Moves a full log's lines to `FILE.1`. The service manager holds the file open for appending, so it
 * is emptied and not renamed. Only this process writes it, so no line falls between the two steps.
 */
export function rotateLog(file: string): void {
  const size = statSync(file, { throwIfNoEntry: false })?.size ?? 0;
  if (size <= LONGEST_LOG_BYTES) return;
  copyFileSync(file, `${file}.1`);
  truncateSync(file);
}
