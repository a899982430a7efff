import { hash } from "node:crypto";
import { sha256 } from "@troupe/core";
import { type Checked, error, START } from "../problem.js";
import { readBytes, textOf } from "./text-file.js";

/** Keeps JSON values between runs. It may forget any of them at any time. */
export interface ParseCache {
  get(key: string): unknown;
  set(key: string, value: unknown): void;
}

/** Set by the bundler to a hash of the parsers' sources, so no build trusts another's results. */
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
  /** Of the text, so the same whatever the line ends and byte-order mark. */
  hash: string;
}

/**
 * Reads a declaration file, and parses it unless the cache knows these very bytes. Decoding is the
 * dearest step of a cached load, so `text` does it on demand, from the bytes that were hashed.
 */
export async function loadFile<T>(
  path: string,
  kind: FileKind<T>,
  cache: ParseCache | undefined,
): Promise<Checked<Parsed<T> & { text(): string }>> {
  const { value: bytes, problems } = readBytes(path);
  if (!bytes) return { problems };
  // Hashing is much of a cached load, and SHA-512 is the quicker one without hardware support.
  const key = `${kind.name}:${PARSER_VERSION}:${hash("sha512", bytes, "base64")}`;
  let known = cache?.get(key) as Parsed<T> | undefined;
  if (!known) {
    known = await parseBytes(bytes, kind);
    if (known) cache?.set(key, known);
  }
  if (known)
    return {
      value: { parsed: known.parsed, hash: known.hash, text: () => textOf(bytes) },
      problems,
    };
  return { problems: [error("not_utf8", START, "This file is not UTF-8.", "Save it as UTF-8.")] };
}

async function parseBytes<T>(bytes: Uint8Array, kind: FileKind<T>): Promise<Parsed<T> | undefined> {
  let text: string;
  try {
    text = textOf(bytes);
  } catch {
    return undefined;
  }
  // Through JSON, so that the first run sees exactly what later runs will.
  return { parsed: JSON.parse(JSON.stringify(await kind.parse(text))), hash: sha256(text) };
}
