import { formatAmount, formatDiagnostic } from "@troupe/core";
import type { Prime, Prompt } from "@troupe/engine";
import { bold, lines, paragraphs, type Text, table } from "../terminal/text.js";

export function renderPrime({ text, diagnostics }: Prime): Text {
  if (diagnostics.length === 0) return text;
  const problems = lines(diagnostics.map(formatDiagnostic));
  return paragraphs([text.trimEnd(), bold("## Problems in the declarations"), problems]);
}

export function renderPrompt({ handle, model, tools, layers, text }: Prompt): Text {
  const sizes = [...layers, { name: "whole prompt", bytes: Buffer.byteLength(text) }];
  return paragraphs([
    text.trimEnd(),
    "─".repeat(40),
    `${handle} runs on ${model} with ${tools.length > 0 ? tools.join(", ") : "no tools"}.`,
    table(
      ["LAYER", "  BYTES"],
      sizes.map(({ name, bytes }) => [name, formatAmount(bytes).padStart(7)]),
    ),
  ]);
}
