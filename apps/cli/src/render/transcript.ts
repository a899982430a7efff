import type { TranscriptLine } from "@troupe/engine";
import { bold, cyan, dim, indent, lines, red, type Text } from "../terminal/text.js";
import { renderUsage } from "./usage.js";

/** One entry in full, under a heading with its time of day in UTC. */
export function renderTranscriptLine(line: TranscriptLine): Text {
  const entry = (heading: Text, ...body: Text[]) =>
    lines([[dim(`${line.at.slice(11, 19)}Z `), heading], ...body]);
  switch (line.kind) {
    case "input":
      return entry(bold(`to ${line.persona}`), indent(line.text));
    case "text":
      return entry(bold(`${line.persona} says`), indent(line.text));
    case "thinking":
      return entry(dim(`${line.persona} thinks`), dim(indent(line.text)));
    case "tool_call":
      return entry(
        cyan(`${line.persona} calls ${line.tool}`),
        ...Object.entries(line.input).map(field),
      );
    case "tool_result":
      return entry(line.is_error ? red("error") : "result", dim(indent(line.text)));
    case "usage":
      return entry(dim(`${line.model}: ${renderUsage(line.usage)}`));
  }
}

function field([name, value]: [string, unknown]): Text {
  const text = typeof value === "string" ? value : JSON.stringify(value);
  return indent(text.includes("\n") ? `${name}:\n${indent(text)}` : `${name}: ${text}`);
}
