import { isDeepStrictEqual } from "node:util";
import { mcpTexts } from "@troupe/composer";
import type { Media } from "@troupe/models";
import { mediaFrom } from "../turn/media.js";
import type { ToolResult } from "../turn/turn.js";
import { isObject } from "./input-schema.js";

/** The call has had its effect by now, so nothing about its result's shape makes it a failure. */
export function toToolResult(tool: string, result: Record<string, unknown>): ToolResult {
  const { content, structuredContent: structured, isError } = result;
  const parts = [content ?? []].flat().map((block) => partOf(block, tool));
  const texts = parts.filter((part) => typeof part === "string");
  const media = parts.filter((part) => typeof part !== "string");
  if (structured != null && !texts.some((text) => says(text, structured))) {
    texts.push(JSON.stringify(structured));
  }
  return { text: texts.join("\n"), isError: isError === true, ...(media.length > 0 && { media }) };
}

/**
 * Whether the text repeats the structured content, as servers are told to do. Python servers wrap a bare value in
 * `result`.
 */
function says(text: string, structured: unknown): boolean {
  const isSaidBy = (value: unknown) =>
    isDeepStrictEqual(structured, value) || isDeepStrictEqual(structured, { result: value });
  try {
    return isSaidBy(text) || isSaidBy(JSON.parse(text));
  } catch {
    return false;
  }
}

function partOf(block: unknown, tool: string): string | Media {
  if (typeof block === "string") return block;
  if (!isObject(block)) return JSON.stringify(block);
  const { text, data, blob, mimeType, uri } = isObject(block.resource) ? block.resource : block;
  if (typeof text === "string") return text;
  const base64 = data ?? blob;
  if (typeof base64 === "string") return fileOf(base64, String(mimeType), String(uri ?? tool));
  if (block.type !== "resource_link") return JSON.stringify(block);
  return [uri, block.title ?? block.name, block.description].filter(Boolean).join(" | ");
}

function fileOf(base64: string, mimeType: string, name: string): string | Media {
  const bytes = Buffer.from(base64, "base64");
  if (/^text\/|[/+](json|xml)\b/.test(mimeType)) return bytes.toString();
  return mediaFrom(name, bytes) ?? mcpTexts.leftOut(mimeType);
}
