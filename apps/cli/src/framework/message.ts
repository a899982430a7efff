import { createReadStream } from "node:fs";
import { basename } from "node:path";
import { errorCode, errorMessage, TroupeError, type Warning } from "@troupe/core";
import type { Context } from "./command.js";
import { type Decoded, decodeText, fromArgument } from "./decode.js";
import { Args, Flags } from "./flags.js";
import { UsageError } from "./report.js";

const MAX_BYTES = 1024 * 1024;
/** Above the limit for any attachment, so that the workspace refuses a file that is truncated here. */
const MAX_ATTACHED_BYTES = 16 * MAX_BYTES;

export const messageArgs = {
  text: Args.string({ description: "The message, or - to read it from stdin." }),
};

export const messageFlags = {
  "body-file": Flags.string({ summary: "Read the message from this file.", helpValue: "FILE" }),
};

/** The message from the one source that was named, as it was written. */
export async function readMessage(
  text: string | undefined,
  file: string | undefined,
  { stdin }: Pick<Context, "stdin">,
): Promise<Decoded> {
  if (text !== undefined && file !== undefined) {
    throw new UsageError("Give the message once: as TEXT, as - for stdin, or with --body-file.");
  }
  if (file !== undefined) return readText(`"${file}"`, createReadStream(file));
  if (text === undefined) {
    throw new UsageError("Give a message: as TEXT, as - for stdin, or with --body-file.");
  }
  return text === "-" ? readText("stdin", stdin()) : fromArgument(text);
}

/** A result with the warnings about its message in front of its own. */
export function withWarnings<Result extends { warnings: readonly Warning[] }>(
  result: Result,
  { warnings }: Decoded,
): Result {
  return { ...result, warnings: [...warnings, ...result.warnings] };
}

export async function readAttachments(files: readonly string[]) {
  const attachments: { name: string; data: Buffer }[] = [];
  for (const file of files) {
    const data = await readBytes(`"${file}"`, createReadStream(file), MAX_ATTACHED_BYTES);
    attachments.push({ name: basename(file), data });
  }
  return attachments;
}

function readBytes(name: string, source: AsyncIterable<Uint8Array>, limit: number) {
  return readPastLimit(source, limit).catch((error) => {
    const kind = errorCode(error) === "ENOENT" ? "not_found" : "validation";
    const message = `Cannot read ${name} (${errorMessage(error)}). Nothing was sent.`;
    throw new TroupeError(kind, "unreadable_message", message);
  });
}

export async function readText(name: string, source: AsyncIterable<Uint8Array>): Promise<Decoded> {
  const bytes = await readBytes(name, source, MAX_BYTES);
  const decoded = bytes.length > MAX_BYTES ? undefined : decodeText(bytes, name);
  if (decoded && Buffer.byteLength(decoded.text) <= MAX_BYTES) return decoded;
  const message = `The message from ${name} is over the limit of 1 MiB${decoded ? " once it is written as UTF-8" : ""}. Put the text in a file and send its path.`;
  throw new TroupeError("validation", "message_too_large", message);
}

/** Stops at the first chunk past the limit, so an endless source is refused at once. */
export async function readPastLimit(
  source: AsyncIterable<Uint8Array>,
  limit: number,
): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of source) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > limit) break;
  }
  return Buffer.concat(chunks);
}
