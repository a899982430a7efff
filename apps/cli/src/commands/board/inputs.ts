import { createReadStream } from "node:fs";
import { errorCode, errorMessage, TroupeError, type Warning } from "@troupe/core";
import type { Context } from "../../framework/command.js";
import { type Decoded, decodeText } from "../../framework/decode.js";
import { Args } from "../../framework/flags.js";
import { readPastLimit } from "../../framework/message.js";
import { UsageError } from "../../framework/report.js";

export const itemArgs = {
  id: Args.string({ description: "The item's id, or its first four digits.", required: true }),
};

/** The text of a file, or of stdin for `-`. */
export async function readFile(file: string, { stdin }: Context, mebibytes = 1): Promise<Decoded> {
  const name = file === "-" ? "stdin" : `"${file}"`;
  const limit = mebibytes * 1024 * 1024;
  const source = file === "-" ? stdin() : createReadStream(file);
  const bytes = await readPastLimit(source, limit).catch((error) => {
    const kind = errorCode(error) === "ENOENT" ? "not_found" : "validation";
    throw new TroupeError(kind, "unreadable_file", `Cannot read ${name} (${errorMessage(error)}).`);
  });
  if (bytes.length <= limit) return decodeText(bytes, name);
  const message = `The text from ${name} is over the limit of ${mebibytes} MiB.`;
  throw new TroupeError("validation", "text_too_large", message);
}

export const TEXT_FIELDS = ["description", "dod", "design"] as const;
type TextField = (typeof TEXT_FIELDS)[number];

/** One possible source of a field's text. It is unused if it has neither `text` nor `file`. */
export interface TextSource {
  field: TextField;
  text?: string;
  file?: string;
}

/** The texts of an item's long fields, each from the one source that was named for it. */
export async function readFields(sources: TextSource[], context: Context) {
  const given = sources.filter(({ text, file }) => (text ?? file) !== undefined);
  const twice = given.find(({ field }, at) => given.findIndex((it) => it.field === field) < at);
  if (twice) throw new UsageError(`The ${twice.field} is given twice. Give it once.`);
  if (given.filter(({ file }) => file === "-").length > 1) {
    throw new UsageError("Only one field can be read from stdin.");
  }
  const texts: Partial<Record<TextField, string>> = {};
  const warnings: Warning[] = [];
  for (const { field, text, file } of given) {
    const read = file === undefined ? undefined : await readFile(file, context);
    texts[field] = read?.text ?? text;
    warnings.push(...(read?.warnings ?? []));
  }
  return { texts, warnings };
}
