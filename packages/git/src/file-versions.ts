import { isUtf8 } from "node:buffer";
import { createHash } from "node:crypto";
import { constants, lstatSync, realpathSync } from "node:fs";
import { readFile, readlink } from "node:fs/promises";
import { dirname, join } from "node:path";
import { TroupeError } from "@troupe/core";
import type { Git } from "./git.js";

export interface FileVersion {
  /** The content's hash. For a file that was not read, a stand-in that changes with the content. */
  id: string;
  /** As git writes it. */
  mode: string;
  /** Changes whenever the file on disk is written. */
  stamp?: string;
  /** With secrets masked. Absent if the file is binary, or was not read. */
  text?: string | undefined;
}

interface Committed {
  path: string;
  mode: string;
  blob: string;
  size: number;
}

const LARGEST_FILE_BYTES = 1_000_000;
const MOST_BYTES = 8_000_000;

/** Reads versions of the files in git's working folder, with their content until `MOST_BYTES` have been read. */
export class VersionReader {
  #room = MOST_BYTES;
  readonly #top: string;

  constructor(
    readonly git: Git,
    readonly mask: (text: string) => string,
  ) {
    this.#top = realpathSync.native(git.cwd);
  }

  /** Gives `earlier` back if the file has not been written since. No link is followed. */
  async onDisk(path: string, earlier?: FileVersion | null): Promise<FileVersion | null> {
    const file = join(this.#top, path);
    const stats = entryAt(file);
    if (!stats) return null;
    const isLink = stats.isSymbolicLink();
    const stamp = [stats.ino, stats.size, stats.mtimeNs, stats.ctimeNs].join();
    if (earlier?.stamp === stamp) return earlier;
    const mode = isLink ? "120000" : stats.mode & 0o100n ? "100755" : "100644";
    const flag = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;
    const read = () => (isLink ? readlink(file, "buffer") : readFile(file, { flag }));
    const content = this.#takes(Number(stats.size)) && (await read().catch(() => undefined));
    return { mode, stamp, ...(content ? this.#versionOf(content) : { id: stamp }) };
  }

  /** By path. */
  async inGit(files: readonly Committed[]): Promise<Map<string, FileVersion>> {
    const versions = new Map(files.map(({ path, mode, blob }) => [path, { id: blob, mode }]));
    const taken = files.filter(({ size }) => this.#takes(size));
    if (taken.length === 0) return versions;
    const input = taken.map(({ blob }) => `${blob}\n`).join("");
    const { ok, stdout, complaint } = await this.git.attempt(["cat-file", "--batch"], { input });
    if (!ok) throw new TroupeError("refused", "git_failed", complaint);
    let at = 0;
    for (const { path, mode, size } of taken) {
      const start = stdout.indexOf("\n", at) + 1;
      const isMissing = stdout.toString("latin1", at, start).endsWith(" missing\n");
      at = isMissing ? start : start + size + 1;
      if (!isMissing)
        versions.set(path, { mode, ...this.#versionOf(stdout.subarray(start, start + size)) });
    }
    return versions;
  }

  #takes(bytes: number): boolean {
    if (bytes > LARGEST_FILE_BYTES || bytes > this.#room) return false;
    this.#room -= bytes;
    return true;
  }

  #versionOf(content: Buffer) {
    const isText = isUtf8(content) && !content.includes(0);
    const id = createHash("sha256").update(content).digest("hex");
    return { id, text: isText ? this.mask(content.toString()) : undefined };
  }
}

/** Undefined for a folder, and for what lies behind a link. */
function entryAt(file: string) {
  try {
    if (realpathSync.native(dirname(file)) !== dirname(file)) return undefined;
    const stats = lstatSync(file, { bigint: true });
    return stats.isFile() || stats.isSymbolicLink() ? stats : undefined;
  } catch {
    return undefined;
  }
}
