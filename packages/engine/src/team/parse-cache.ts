import { readFileSync } from "node:fs";
import type { ParseCache } from "@troupe/declarations";
import { prepareStateFolder, type StateFiles, writeWhole } from "../workspace/state-folder.js";

/**
 * What the declarations parsed to last time, by the hash of their text. It only saves time, so one that
 * cannot be read or written is done without.
 */
export function openParseCache(files: StateFiles): ParseCache & { save(): void } {
  const stored = read(files.parseCache);
  const used = new Map<string, unknown>();
  let grown = false;
  return {
    // Compared with the times of files, so it is the system's clock and never a simulated one.
    openedAt: Date.now(),
    get(key) {
      const value = used.get(key) ?? stored.get(key);
      if (value !== undefined) used.set(key, value);
      return value;
    },
    set(key, value) {
      used.set(key, value);
      grown = true;
    },
    /** Keeps what this load used, and so drops what it did not. */
    save() {
      if (!grown) return;
      try {
        prepareStateFolder(files);
        writeWhole(files.parseCache, JSON.stringify([...used]));
      } catch {}
    },
  };
}

function read(file: string): Map<string, unknown> {
  try {
    return new Map(JSON.parse(readFileSync(file, "utf8")));
  } catch {
    return new Map();
  }
}
