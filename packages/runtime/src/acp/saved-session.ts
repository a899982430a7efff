import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** What the next turn needs to continue the agent's own copy of a conversation. */
export interface SavedSession {
  id: string;
  /** Where the agent worked. */
  root: string;
  /** What it has said that the whole session cost, in dollars. */
  usd: number;
  /** What it is yet to be told, such as why a call was refused. */
  untold: string[];
}

const SAVED = "session.json";
/** This file exists from the start of a run to its end, so only a killed host leaves it behind. */
const RUNNING = "running";

/**
 * Reads and removes the saved session, so that it is not reused after a run that is cut short: the agent's copy may
 * then lack its last steps.
 */
export function takeSavedSession(folder: string, root: string) {
  const file = join(folder, SAVED);
  const saved: SavedSession | undefined = existsSync(file)
    ? JSON.parse(readFileSync(file, "utf8"))
    : undefined;
  const wasCutShort = existsSync(join(folder, RUNNING));
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  rmSync(file, { force: true });
  writeFileSync(join(folder, RUNNING), "");
  return { saved: saved?.root === root ? saved : undefined, wasCutShort };
}

export function saveSession(folder: string, session: SavedSession | undefined): void {
  const running = join(folder, RUNNING);
  if (session) {
    writeFileSync(running, JSON.stringify(session), { flush: true });
    renameSync(running, join(folder, SAVED));
  } else rmSync(running);
}
