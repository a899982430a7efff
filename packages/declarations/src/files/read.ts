import {
  closeSync,
  constants,
  type Dirent,
  lstatSync,
  openSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  readSync,
  statSync,
} from "node:fs";
import { errorCode, errorMessage } from "@troupe/core";
import { type Checked, error, type Problem, quoted, START, visible } from "../problems/problem.js";

export const MAX_FILE_BYTES = 1024 * 1024;

const IF_THERE = { throwIfNoEntry: false } as const;

const utf8 = new TextDecoder("utf-8", { fatal: true });

/**
 * Reads a declaration file, following links. Its type and size are checked before it is opened, so
 * a pipe cannot block. A missing file gives no value and no problem.
 */
export function readBytes(path: string): Checked<Uint8Array> {
  try {
    const found = statSync(path, IF_THERE);
    // A missing nxs.yaml is usual, and an exception for it would slow every call.
    if (!found && !lstatSync(path, IF_THERE)) return { problems: [] };
    const stats = found ?? statSync(path);
    if (!stats.isFile()) {
      const kind = stats.isDirectory() ? "a folder" : "a pipe, socket or device";
      return refuse("not_a_file", `This is ${kind}, not a file.`, "Replace it with a text file.");
    }
    if (stats.size > MAX_FILE_BYTES) {
      return refuse(
        "file_too_large",
        `This file has ${stats.size} bytes; the limit for a declaration is 1 MiB (${MAX_FILE_BYTES} bytes).`,
        "Move long material into files beside it, and refer to them by path.",
      );
    }
    return { value: readFileSync(path), problems: [] };
  } catch (cause) {
    return { problems: accessProblems(path, cause) };
  }
}

let shared: Buffer | undefined;

/**
 * Reads a file that its folder lists as regular. The bytes are valid only until the next call. Undefined wherever
 * `readBytes` would report a problem.
 */
export function glanceAt(path: string): Buffer | undefined {
  shared ??= Buffer.allocUnsafe(MAX_FILE_BYTES + 1);
  let file: number | undefined;
  try {
    file = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    for (let size = 0; size <= MAX_FILE_BYTES; ) {
      const added = readSync(file, shared, size, shared.length - size, size);
      if (added === 0) return shared.subarray(0, size);
      size += added;
    }
    return undefined;
  } catch {
    return undefined;
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

/** The text with no byte-order mark, and every line ending in `\n`. Throws unless it is UTF-8. */
export function textOf(bytes: Uint8Array): string {
  return withLineEnds(utf8.decode(bytes));
}

export function withLineEnds(raw: string): string {
  const text = raw.replace(/\r\n?/g, "\n");
  return text.endsWith("\n") ? text : `${text}\n`;
}

function refuse(code: string, msg: string, remedy: string): Checked<never> {
  return { problems: [error(code, START, msg, remedy)] };
}

/** A folder's entries by name. A folder that is not there has no value and no problem. */
export function listFolder(path: string): Checked<Dirent[]> {
  try {
    const entries = readdirSync(path, { withFileTypes: true });
    return { value: entries.sort((a, b) => (a.name < b.name ? -1 : 1)), problems: [] };
  } catch (cause) {
    return { problems: accessProblems(path, cause) };
  }
}

/** Like `listFolder`, but only the names, unsorted, which is faster. */
export function listNames(path: string): Checked<string[]> {
  try {
    return { value: readdirSync(path), problems: [] };
  } catch (cause) {
    return { problems: accessProblems(path, cause) };
  }
}

/** Why a path could not be opened. A missing file is not reported, but a dangling link is. */
function accessProblems(path: string, cause: unknown): Problem[] {
  const code = errorCode(cause);
  const target = linkTarget(path);
  if (target !== undefined && (code === "ENOENT" || code === "ELOOP")) {
    const msg = `This symbolic link points to ${quoted(target)}, which leads nowhere.`;
    return [error("dangling_link", START, msg, "Restore its target, or remove the link.")];
  }
  if (code === "ENOENT") return [];
  if (code === "ENOTDIR") {
    const remedy = "Move the file away, and create a folder of this name.";
    return [error("not_a_folder", START, "This is not a folder.", remedy)];
  }
  const msg = `This cannot be read: ${visible(errorMessage(cause))}.`;
  return [error("unreadable", START, msg, "Let your user read it, or remove it.")];
}

function linkTarget(path: string): string | undefined {
  try {
    return readlinkSync(path);
  } catch {
    return undefined;
  }
}
