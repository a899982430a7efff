import { setImmediate as yieldToOthers } from "node:timers/promises";
import { toolTexts } from "@troupe/composer";
import { z } from "zod";
import { findFiles, searchReport } from "./file-search.js";
import { Listing } from "./listing.js";
import { compilePattern, withMatcher } from "./matcher.js";
import { BinaryFile, readLines } from "./text-file.js";
import { defineTool, optionalCount, optionalFlag, systemText } from "./tool.js";

const texts = toolTexts.grep;
const USUAL_LINES = 250;

const fields = {
  pattern: z.string().min(1).describe(texts.pattern),
  path: systemText.optional().describe(texts.path),
  glob: systemText.optional().describe(texts.glob),
  output_mode: z
    .enum(["content", "files_with_matches", "count"])
    .optional()
    .describe(texts.outputMode),
  "-i": optionalFlag(texts.ignoreCase),
  "-n": optionalFlag(texts.lineNumbers),
  "-A": optionalCount(texts.after),
  "-B": optionalCount(texts.before),
  "-C": optionalCount(texts.around),
  head_limit: optionalCount(texts.headLimit),
};
type Input = z.output<z.ZodObject<typeof fields>>;

export const grep = defineTool(texts.description, fields, (input, context) =>
  withMatcher(context.signal, async (match) => {
    const pattern = compilePattern(() => new RegExp(input.pattern, input["-i"] ? "i" : ""));
    const query = { tool: "Grep", path: input.path ?? ".", glob: atAnyDepth(input.glob) } as const;
    const found = await findFiles(query, match, context);
    const listing = new Listing(input.head_limit || USUAL_LINES);
    let unread = 0;
    for (const file of found.files) {
      let lines: string[];
      try {
        lines = readLines(file.real);
      } catch (error) {
        if (!(error instanceof BinaryFile)) unread += 1;
        await yieldToOthers();
        continue;
      }
      const hits = await match(pattern, lines);
      if (hits.length === 0) continue;
      for (const row of rows(file.shown, lines, hits, input)) listing.add(row);
    }
    return searchReport(listing, found, unread > 0 ? [texts.unread(unread)] : []);
  }),
);

/** As in grep, a glob with no slash is about the file's name. */
function atAnyDepth(glob: string | undefined): string {
  if (!glob) return "**";
  return glob.includes("/") ? glob : glob.replace(/^!?/, "$&**/");
}

/** One file's part of the result. A match is set off with `:`, a line near one with `-`. */
function* rows(path: string, lines: string[], hits: number[], input: Input): Generator<string> {
  if (input.output_mode === "files_with_matches") return yield path;
  if (input.output_mode === "count") return yield `${path}:${hits.length}`;
  const before = input["-B"] ?? input["-C"] ?? 0;
  const after = input["-A"] ?? input["-C"] ?? 0;
  const matching = new Set(hits);
  let next = 0;
  for (const hit of hits) {
    const last = Math.min(hit + after, lines.length - 1);
    for (next = Math.max(next, hit - before); next <= last; next++) {
      const place = input["-n"] === false ? [path] : [path, next + 1];
      yield [...place, lines[next]].join(matching.has(next) ? ":" : "-");
    }
  }
}
