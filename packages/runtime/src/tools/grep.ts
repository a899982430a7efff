import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setImmediate as yieldToOthers } from "node:timers/promises";
import { toolTexts } from "@troupe/composer";
import { z } from "zod";
import { type Found, findFiles, readingsOf, searchReport, unlessItFails } from "./file-search.js";
import { Listing, LONGEST_LINE, partOf } from "./listing.js";
import { shownPath } from "./paths.js";
import { asUtf8, checkRunning, ripgrep, type Search, searchIn } from "./ripgrep.js";
import { decode, maskFor, readBytes, withLf } from "./text-file.js";
import { defineTool, optionalCount, optionalFlag, systemText } from "./tool.js";

const texts = toolTexts.grep;
const USUAL_LINES = 250;
/** The most bytes of paths on one command line. Linux and macOS both allow several times as much. */
const BATCH_BYTES = 100_000;

const fields = {
  pattern: systemText.min(1).describe(texts.pattern),
  path: systemText.optional().describe(texts.path),
  glob: systemText.optional().describe(texts.glob),
  type: z.string().optional().describe(texts.type),
  output_mode: z
    .enum(["content", "files_with_matches", "count"])
    .optional()
    .describe(texts.outputMode),
  "-i": optionalFlag(texts.ignoreCase),
  "-n": optionalFlag(texts.lineNumbers),
  "-A": optionalCount(texts.after),
  "-B": optionalCount(texts.before),
  "-C": optionalCount(texts.around),
  context: optionalCount(texts.context),
  head_limit: optionalCount(texts.headLimit),
  offset: optionalCount(texts.offset),
  multiline: optionalFlag(texts.multiline),
  include_ignored: optionalFlag(toolTexts.search.includeIgnored),
};
type Input = z.output<z.ZodObject<typeof fields>>;

/** ripgrep is handed the files one by one, so it opens none that the persona may not read. */
export const grep = defineTool(texts.description, fields, async (input, context) => {
  const search = searchIn(context);
  const { path = ".", include_ignored: withIgnored } = input;
  const type = input.type?.replace(/^\*?\./, "").toLowerCase();
  const start = resolve(search.access.root, path);
  const globs = globsOf(input.glob, [start, shownPath(search.access, start), "."]);
  const found = await findFiles({ tool: "Grep", path, globs, type, withIgnored }, search);
  if (type && found.files.length === 0) found.notes.add(texts.noneOfType(type));

  const listing = new Listing(input.head_limit || USUAL_LINES, input.offset);
  const copies = mkdtempSync(join(tmpdir(), "troupe-grep-"));
  try {
    for await (const batch of batchesOf(found, copies, input, search)) {
      // Given no file, ripgrep would search the folder. With `/dev/null` it still checks the pattern.
      const args = [...flagsFor(input), `--regexp=${input.pattern}`, "/dev/null", ...batch.keys()];
      const onOutput = lister(listing, batch, input);
      const isWhole = await ripgrep({ args, cwd: "/", end: "\n", onOutput }, search);
      if (!isWhole) found.notes.add(texts.unread);
    }
  } finally {
    rmSync(copies, { recursive: true, force: true });
  }
  return searchReport(listing, found);
});

/** Models also write several globs in one, and begin a glob with the folder that they search. */
function globsOf(given: string | undefined, starts: string[]): string[] {
  if (!given) return [];
  const parts = given.split(/[\s,]+(?![^{]*})/);
  return (parts.every((part) => part.includes("*")) ? parts : [given])
    .flatMap((glob) => {
      const start = starts.find((one) => glob.startsWith(`${one}/`));
      return start ? [glob, glob.slice(start.length)] : [glob];
    })
    .flatMap(readingsOf);
}

/** By the path that ripgrep is to open, the path that the result names. */
type Batch = Map<string, string>;

/**
 * If `Read` would show a file differently from how it is stored, a copy of the shown text is searched instead. So
 * no pattern can reveal anything about a secret, by matching or by not matching.
 */
async function* batchesOf(found: Found, copies: string, input: Input, search: Search) {
  const masker = search.secrets.current();
  let batch: Batch = new Map();
  let size = 0;
  for (const [index, { real, shown }] of found.files.entries()) {
    if (index % 50 === 0) await yieldToOthers();
    checkRunning(search);
    const bytes = unlessItFails(() => readBytes(real));
    if (!bytes) found.notes.add(texts.unread);
    const file = bytes && decode(bytes);
    if (!file) continue;
    const masked = maskFor(file, masker)(file.text);
    const text = spansLines(input) ? withLf(masked) : masked;
    const isAsStored = file.encoding === "UTF-8" && text === file.text && !real.includes("\n");
    const path = isAsStored ? real : join(copies, `${index}`);
    if (!isAsStored) writeFileSync(path, text);
    batch.set(path, shown);
    size += Buffer.byteLength(path) + 1;
    if (size < BATCH_BYTES) continue;
    yield batch;
    [batch, size] = [new Map(), 0];
  }
  yield batch;
}

/**
 * Without multiline mode, a pattern with a newline would match nothing. A newline in brackets, as in `[^\n]`, does
 * not count.
 */
function spansLines({ pattern, multiline }: Input): boolean {
  const parts = pattern.match(/\[(?:\\.|[^\]\\])*\]|\\.|\n/gs) ?? [];
  return multiline || parts.some((part) => part === "\\n" || part === "\n");
}

function flagsFor(input: Input): string[] {
  const around = input["-C"] ?? input.context ?? 0;
  const ofMode = {
    content: [
      ...["--column", "--no-context-separator", "--field-match-separator=\\x00"],
      `--before-context=${input["-B"] ?? around}`,
      `--after-context=${input["-A"] ?? around}`,
    ],
    files_with_matches: ["--count", "--max-count=1"],
    count: ["--count"],
  };
  return [
    // One thread keeps the files in order. The engine changes to PCRE2 for a look-around.
    ...["--threads=1", "--engine=auto", "--text", "--crlf", "--with-filename"],
    ...ofMode[input.output_mode ?? "content"],
    ...(input["-i"] ? ["--ignore-case"] : []),
    ...(spansLines(input) ? ["--multiline"] : []),
    ...(input.multiline ? ["--multiline-dotall"] : []),
  ];
}

/** Is given each line that ripgrep prints. A match is set off with `:`, a line near one with `-`. */
function lister(listing: Listing, batch: Batch, input: Input) {
  function shown(printed: string): string {
    const end = printed.indexOf("\0");
    const path = batch.get(asUtf8(printed.slice(0, end))) as string;
    const rest = printed.slice(end + 1).replace(/\r$/, "");
    if (input.output_mode === "files_with_matches") return path;
    if (input.output_mode === "count") return `${path}:${rest}`;
    // ripgrep gives no column for some anchors.
    const [head = "", number, near, column] = /^(\d+)(?:(-)|\0(?:(\d+)\0)?)/.exec(rest) ?? [];
    const text = aroundMatch(rest.slice(head.length), Number(column ?? 1) - 1);
    return (input["-n"] === false ? [path, text] : [path, number, text]).join(near ?? ":");
  }
  return (printed: string) => listing.add(() => shown(printed));
}

/** The part of a long line around its first match. `offset` is in bytes. */
function aroundMatch(bytes: string, offset: number): string {
  const line = asUtf8(bytes);
  const at = asUtf8(bytes.slice(0, offset)).length;
  const isInView = line.length <= LONGEST_LINE || at < LONGEST_LINE / 2;
  return partOf(line, isInView ? 0 : at - LONGEST_LINE / 4);
}
