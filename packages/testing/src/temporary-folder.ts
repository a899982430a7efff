import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

/** Contents by relative path. Folders on the way are created. */
export type Files = Record<string, string | Uint8Array>;

export interface TemporaryFolder {
  /** Absolute, with links resolved, so it equals what a child process reports as its folder. */
  readonly path: string;
  write(files: Files): void;
  /** Removes the folder and all in it. Calling it again does nothing. */
  remove(): void;
}

export function temporaryFolder(files: Files = {}): TemporaryFolder {
  const path = realpathSync(mkdtempSync(join(tmpdir(), "troupe-")));
  const write = (more: Files) => {
    for (const [name, content] of Object.entries(more)) {
      const file = join(path, name);
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, content);
    }
  };
  write(files);
  return {
    path,
    write,
    remove: () => rmSync(path, { recursive: true, force: true, maxRetries: 5 }),
  };
}
