import { escapeControls } from "@troupe/core";
import type { Style, Text } from "./text.js";

export interface Sink {
  isTTY?: boolean;
  write(chunk: string): unknown;
}

/** The only way to stdout and stderr. No control character of the text gets through it. */
export interface Terminal {
  out(text: Text): void;
  err(text: Text): void;
  json(value: unknown): void;
}

export function createTerminal(
  stdout: Sink,
  stderr: Sink,
  env: Record<string, string | undefined>,
): Terminal {
  const printer = (sink: Sink) => {
    const colour = sink.isTTY === true && !env.NO_COLOR && env.TERM !== "dumb";
    return (text: Text) => {
      const output = paint(text, colour);
      if (output !== "") sink.write(output.endsWith("\n") ? output : `${output}\n`);
    };
  };
  return {
    out: printer(stdout),
    err: printer(stderr),
    // In JSON the escapes lose nothing: a parser reads them back as the characters they stand for.
    json: (value) => stdout.write(`${escapeControls(JSON.stringify(value, null, 2))}\n`),
  };
}

const SGR: Record<Style, [on: number, off: number]> = {
  bold: [1, 22],
  dim: [2, 22],
  red: [31, 39],
  green: [32, 39],
  yellow: [33, 39],
  cyan: [36, 39],
};

export function paint(text: Text, colour = false): string {
  if (typeof text === "string") return escapeControls(text);
  if (!("style" in text)) return text.reduce<string>((all, part) => all + paint(part, colour), "");
  if (!colour) return paint(text.text);
  const [on, off] = SGR[text.style];
  return `\x1b[${on}m${paint(text.text, colour)}\x1b[${off}m`;
}
