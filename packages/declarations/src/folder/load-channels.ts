import type { Diagnostic } from "@troupe/core";
import type { ParsedChannel } from "../channels/parse-channels.js";
import type { Origin } from "../domain/persona.js";
import { type FileKind, loadFile, type ParseCache } from "../files/parse-cache.js";
import { inFile } from "../problems/problem.js";
import type { ChannelEntry } from "./entry.js";

const KINDS: Record<"channel" | "channel-list", FileKind<ParsedChannel[]>> = {
  channel: {
    name: "channel",
    parse: async (text) => (await import("../channels/parse-channels.js")).parseChannelFile(text),
  },
  "channel-list": {
    name: "channel-list",
    parse: async (text) => (await import("../channels/parse-channels.js")).parseChannelList(text),
  },
};

export async function loadChannels(
  file: string,
  form: keyof typeof KINDS,
  origin: Origin,
  cache: ParseCache | undefined,
): Promise<{ entries: ChannelEntry[]; diagnostics: Diagnostic[] }> {
  const read = await loadFile(file, KINDS[form], cache);
  if (!read.value) return { entries: [], diagnostics: inFile(file, read.problems) };
  const { parsed, hash } = read.value;
  const entries = parsed.flatMap(
    ({ identifier, channel, problems: _, ...mentions }): ChannelEntry[] => {
      const value = channel && { declaration: { file, origin, hash }, ...channel };
      return identifier ? [{ kind: "channel", identifier, file, value, ...mentions }] : [];
    },
  );
  const problems = parsed.flatMap((one) => one.problems);
  return { entries, diagnostics: inFile(file, problems) };
}
