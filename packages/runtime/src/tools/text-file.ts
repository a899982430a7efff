import { isUtf8 } from "node:buffer";
import { readFileSync, type Stats, statSync } from "node:fs";
import { toolTexts } from "@troupe/composer";
import { Masker } from "@troupe/core";
import { ToolFailure } from "./tool.js";

const LARGEST_FILE_MB = 32;

/** Undefined when nothing is there. Throws unless it is a plain file: opening a pipe would block. */
export function statFile(path: string): Stats | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats?.isDirectory()) throw new ToolFailure(toolTexts.file.isFolder(path));
  if (stats && !stats.isFile()) throw new ToolFailure(toolTexts.file.notRegular(path));
  return stats;
}

export const isTooLarge = ({ size }: Stats): boolean => size > LARGEST_FILE_MB * 2 ** 20;

export function readBytes(path: string): Buffer {
  const stats = statFile(path);
  if (!stats) throw new ToolFailure(toolTexts.file.missing(path));
  if (isTooLarge(stats)) throw new ToolFailure(toolTexts.file.tooLarge(path, LARGEST_FILE_MB));
  return readFileSync(path);
}

/** Latin-1 stands for any encoding that is not known: it gives every byte back as it was. */
type Encoding = "UTF-8" | "UTF-16LE" | "UTF-16BE" | "Latin-1";

const CODECS = {
  "UTF-8": "utf8",
  "UTF-16LE": "utf16le",
  "UTF-16BE": "utf16le",
  "Latin-1": "latin1",
} as const;
const MARK = "\ufeff";

/** A file's text, without its byte order mark, and how it was saved. */
export interface TextFile {
  text: string;
  encoding: Encoding;
  hasMark: boolean;
}

/** Undefined for a binary file. */
export function decode(bytes: Buffer): TextFile | undefined {
  const encoding = encodingOf(bytes);
  const ordered = encoding === "UTF-16BE" ? Buffer.from(bytes).swap16() : bytes;
  if (ordered.toString(CODECS[encoding], 0, 8192).includes("\0")) return undefined;
  const whole = ordered.toString(CODECS[encoding]);
  const hasMark = whole.startsWith(MARK);
  return { text: hasMark ? whole.slice(1) : whole, encoding, hasMark };
}

function encodingOf(bytes: Buffer): Encoding {
  const start = bytes.length % 2 === 0 && bytes.toString("hex", 0, 2);
  if (start === "fffe") return "UTF-16LE";
  if (start === "feff") return "UTF-16BE";
  return isUtf8(bytes) ? "UTF-8" : "Latin-1";
}

export function textFile(path: string, bytes = readBytes(path)): TextFile {
  const file = decode(bytes);
  if (!file) throw new ToolFailure(toolTexts.file.binary(path));
  return file;
}

/** A new text for the file, saved as its old one was. */
export function encode(text: string, { encoding, hasMark }: TextFile): Buffer {
  const [misfit] = (encoding === "Latin-1" && /[^\0-\xff]/u.exec(text)) || [];
  if (misfit) throw new ToolFailure(toolTexts.file.notLatin1(misfit));
  const bytes = Buffer.from(
    hasMark && !text.startsWith(MARK) ? MARK + text : text,
    CODECS[encoding],
  );
  return encoding === "UTF-16BE" ? bytes.swap16() : bytes;
}

/**
 * Masks a text of this file. One stray byte makes a UTF-8 file decode as Latin-1, so secrets are also masked in
 * that misread form.
 */
export function maskFor({ encoding }: TextFile, masker: Masker): Masker["mask"] {
  if (encoding !== "Latin-1") return masker.mask;
  const misread = masker.secrets.map((secret) => ({
    ...secret,
    value: Buffer.from(secret.value).toString("latin1"),
  }));
  return new Masker([...masker.secrets, ...misread]).mask;
}

export const withLf = (text: string): string => text.replaceAll("\r\n", "\n");

/** The line ending that most of the text's lines have. */
export function lineEndingOf(text: string): "\n" | "\r\n" {
  let balance = 0;
  for (let at = text.indexOf("\n"); at !== -1; at = text.indexOf("\n", at + 1))
    balance += text[at - 1] === "\r" ? 1 : -1;
  return balance > 0 ? "\r\n" : "\n";
}

/** One at a time: millions of short lines take many times the memory of their text. */
export function* linesOf(text: string): Generator<string> {
  for (let start = 0; start < text.length; ) {
    const end = text.indexOf("\n", start);
    if (end === -1) return yield text.slice(start);
    yield text.slice(start, text[end - 1] === "\r" ? end - 1 : end);
    start = end + 1;
  }
}
