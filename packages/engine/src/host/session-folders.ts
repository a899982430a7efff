import { existsSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";

/** Shorter than the 30 days after which Claude Code deletes a conversation without a word. */
const KEPT_MS = 14 * 24 * 60 * 60 * 1000;

/** Deletes what runtimes keep for sessions that have long had no turn. Their transcripts stand in for it. */
export function dropIdleFolders(parent: string, now: number): void {
  for (const name of existsSync(parent) ? readdirSync(parent) : []) {
    const folder = join(parent, name);
    if (now - statSync(folder).mtimeMs > KEPT_MS) rmSync(folder, { recursive: true, force: true });
  }
}
