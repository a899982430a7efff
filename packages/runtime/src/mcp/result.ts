import type { CallToolResult, ContentBlock } from "@modelcontextprotocol/sdk/types.js";
import { runtimeTexts } from "@troupe/composer";
import type { ToolResult } from "../turn.js";

export function toToolResult({ content, structuredContent, isError }: CallToolResult): ToolResult {
  const texts = content.map(textOf);
  if (texts.length === 0 && structuredContent) texts.push(JSON.stringify(structuredContent));
  return { text: texts.join("\n"), isError: isError ?? false };
}

function textOf(block: ContentBlock): string {
  switch (block.type) {
    case "text":
      return block.text;
    case "resource_link":
      return block.uri;
    case "resource":
      return "text" in block.resource
        ? block.resource.text
        : runtimeTexts.mcp.notText(block.resource.uri);
    case "image":
    case "audio":
      return runtimeTexts.mcp.notText(block.mimeType);
  }
}
