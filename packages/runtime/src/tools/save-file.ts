import {
  closeSync,
  existsSync,
  fstatSync,
  fsyncSync,
  ftruncateSync,
  mkdirSync,
  openSync,
  readSync,
  rmdirSync,
  unlinkSync,
  writeFileSync,
  writeSync,
} from "node:fs";
import { dirname } from "node:path";
import { toolTexts } from "@troupe/composer";
import { errorMessage } from "@troupe/core";
import { statFile } from "./text-file.js";
import { ToolFailure } from "./tool.js";

/** Gives a real path these bytes. A write that fails is undone, with the folders made for it. */
export function saveFile(path: string, bytes: Buffer): void {
  const undo: (() => void)[] = [];
  const existing = statFile(path) && openSync(path, "r+");
  try {
    if (existing === undefined) create(path, bytes, undo);
    else overwrite(existing, bytes, undo);
  } catch (error) {
    try {
      for (const step of undo.reverse()) step();
    } catch {
      throw new ToolFailure(toolTexts.file.partlyWritten(path, errorMessage(error)));
    }
    throw new ToolFailure(toolTexts.file.notWritten(path, errorMessage(error)));
  } finally {
    if (existing !== undefined) closeSync(existing);
  }
}

function create(path: string, bytes: Buffer, undo: (() => void)[]): void {
  makeFolder(dirname(path), undo);
  closeSync(openSync(path, "wx"));
  undo.push(() => unlinkSync(path));
  writeFileSync(path, bytes);
}

function makeFolder(folder: string, undo: (() => void)[]): void {
  if (existsSync(folder)) return;
  makeFolder(dirname(folder), undo);
  mkdirSync(folder);
  undo.push(() => rmdirSync(folder));
}

/**
 * Writes into the file itself: a renamed copy would lose its hard links, owner and access lists.
 * The part that needs new room goes first, so a full disk is met before an old byte has changed.
 */
function overwrite(file: number, bytes: Buffer, undo: (() => void)[]): void {
  const { size } = fstatSync(file);
  const old = Buffer.alloc(Math.min(size, bytes.length));
  for (let at = 0, read = 1; at < old.length && read > 0; at += read) {
    read = readSync(file, old, at, old.length - at, at);
  }

  undo.push(() => ftruncateSync(file, size));
  writeRange(file, bytes, old.length, bytes.length);
  let replaced = 0;
  // Restores only the bytes that were replaced: a limit that stopped the write would stop a longer undo too.
  undo.push(() => writeRange(file, old, 0, replaced));
  while (replaced < old.length) {
    replaced += writeSync(file, bytes, replaced, old.length - replaced, replaced);
  }
  // A network file system reports a full disk only now.
  fsyncSync(file);
  ftruncateSync(file, bytes.length);
}

function writeRange(file: number, bytes: Buffer, from: number, to: number): void {
  for (let at = from; at < to; ) at += writeSync(file, bytes, at, to - at, at);
}
