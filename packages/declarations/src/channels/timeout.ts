import { parseDuration } from "@troupe/core";
import { z } from "zod";
import type { Channel } from "../channel.js";

const instant = z.iso.datetime({ offset: true });

/** Undefined for a text that is neither a duration above zero nor an RFC 3339 instant. */
export function parseTimeout(text: string): Channel["timeout"] {
  const ms = parseDuration(text);
  if (ms && Number.isSafeInteger(ms)) return { kind: "silence", ms };
  const stamp = text.trim().toUpperCase().replace(" ", "T");
  return instant.safeParse(stamp).success ? { kind: "instant", at: Date.parse(stamp) } : undefined;
}
