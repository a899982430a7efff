import { isUtf8 } from "node:buffer";
import { hash } from "node:crypto";
import { statSync } from "node:fs";
import { sha256, TroupeError } from "@troupe/core";
import { type Checked, error, START } from "../problems/problem.js";
import { readBytes, textOf } from "./read.js";

/** Keeps JSON values between runs. It may forget any of them at any time. */
export interface ParseCache {
  get(key: string): unknown;
  set(key: string, value: unknown): void;
  /** A time before any file was looked at. Without it, every file is read. */
  openedAt?: number;
  /**
   * Call after reading a file. If a persona's command may have made the file, returns the sandbox record that says
   * so.
   */
  forgedBy?(path: string): string | undefined;
}

/** Set by the bundler to a hash of the parsers' sources, so builds never share cache entries. */
declare const PARSER_BUILD: string | undefined;
const PARSER_VERSION = typeof PARSER_BUILD === "string" ? PARSER_BUILD : "source";

export interface FileKind<T> {
  name: string;
  /**
   * Depends on the text alone. It imports its parser when called, so that a run in which nothing
   * changed loads neither yaml nor zod.
   */
  parse(text: string): Promise<T>;
}

interface Parsed<T> {
  parsed: T;
  /** The hash of the text, which ignores line endings and a byte-order mark. */
  hash: string;
}

export interface Loaded<T> extends Parsed<T> {
  /** The hash of the bytes, which is the cache key. */
  digest: string;
  text(): string;
}

/**
 * Reads a declaration file, and parses it unless these bytes are cached. Decoding is the slowest
 * part of a cached load, so `text` decodes on demand, from the bytes that were hashed.
 */
export async function loadFile<T>(
  path: string,
  kind: FileKind<T>,
  cache: ParseCache | undefined,
): Promise<Checked<Loaded<T>>> {
  const { value: bytes, problems } = readBytes(path);
  if (!bytes) return { problems };
  const record = cache?.forgedBy?.(path);
  if (record) return { problems: [forged(record)] };
  const digest = hash("sha256", bytes, "base64");
  let known = cache && cachedParse(cache, kind, digest);
  if (!known) {
    known = await parseBytes(bytes, kind);
    if (known) cache?.set(keyOf(kind, digest), known);
  }
  if (known) return { value: { digest, text: () => textOf(bytes), ...known }, problems };
  return { problems: [error("not_utf8", START, "This file is not UTF-8.", "Save it as UTF-8.")] };
}

/** Unlike any other problem with a file, this one can go away without the file changing. */
export const MAY_BE_FORGED = "made_during_turn";

function forged(record: string) {
  const msg = "This file appeared while a persona's command could make it, so it is not read.";
  const remedy = `If it is yours, try again when that turn has ended. If none is running, delete ${record}.`;
  return error(MAY_BE_FORGED, START, msg, remedy);
}

function cachedParse<T>(cache: ParseCache, kind: FileKind<T>, digest: string) {
  return cache.get(keyOf(kind, digest)) as Parsed<T> | undefined;
}

function keyOf({ name }: FileKind<unknown>, digest: string): string {
  return `${name}:${PARSER_VERSION}:${digest}`;
}

async function parseBytes<T>(bytes: Uint8Array, kind: FileKind<T>): Promise<Parsed<T> | undefined> {
  if (!isUtf8(bytes)) return undefined;
  const text = textOf(bytes);
  // The round trip through JSON makes a fresh result identical to a cached one.
  return { parsed: JSON.parse(JSON.stringify(await kind.parse(text))), hash: sha256(text) };
}

/** After this long, an edit is sure to get a new ctime. Some file systems count whole seconds. */
export const settlingMs = (changedAt: number): number => (changedAt % 1000 === 0 ? 2000 : 100);

/**
 * Like `loadFile`, but a file that is unchanged since it was cached is not read until `text` is
 * called. Use it where there may be thousands of files. `text` throws if the file has changed by
 * then.
 */
export async function loadUnlessUnchanged<T>(
  path: string,
  kind: FileKind<T>,
  cache: ParseCache | undefined,
): Promise<Checked<Loaded<T>>> {
  const stamp = cache && stampOf(path, cache.openedAt);
  if (!stamp || cache.forgedBy?.(path)) return loadFile(path, kind, cache);

  const digest = cache.get(stamp) as string | undefined;
  const known = digest && cachedParse(cache, kind, digest);
  if (known) {
    const { parsed, hash } = known;
    return { value: { parsed, hash, digest, text: () => textWith(path, hash) }, problems: [] };
  }
  const read = await loadFile(path, kind, cache);
  const isUnchanged = stamp === stampOf(path, cache.openedAt);
  if (read.value && isUnchanged) cache.set(stamp, read.value.digest);
  return read;
}

/**
 * A cache key for the file's current content. Every write updates the ctime, and unlike the mtime
 * no program can set it back. A file that has only just changed has no stamp.
 */
function stampOf(path: string, now: number | undefined): string | undefined {
  try {
    const { dev, ino, size, mtimeMs, ctimeMs } = statSync(path);
    const isSettled = now !== undefined && ctimeMs < now - settlingMs(ctimeMs);
    return isSettled ? `${dev}:${ino}:${size}:${mtimeMs}:${ctimeMs}` : undefined;
  } catch {
    // Reading the file will say what is wrong with it.
    return undefined;
  }
}

/** Throws if the file has changed, so a body is never paired with another version's fields. */
function textWith(path: string, hash: string): string {
  const { value: bytes } = readBytes(path);
  const text = bytes && isUtf8(bytes) ? textOf(bytes) : undefined;
  if (text !== undefined && sha256(text) === hash) return text;
  const msg = `${path} changed while it was being read. Run the command again.`;
  throw new TroupeError("conflict", "declaration_in_flux", msg);
}
