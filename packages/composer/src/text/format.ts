import { sha256 } from "@troupe/core";

type Part = string | false | undefined;

/** Joins the parts, leaving out empty ones. Unlike `join`, `+` does not copy the text at each level of nesting. */
function joined(parts: Part[], gap: string): string {
  let text = "";
  for (const part of parts) if (part) text = text ? text + gap + part : part;
  return text;
}

export const paragraphs = (...parts: Part[]): string => joined(parts, "\n\n");
export const lines = (...parts: Part[]): string => joined(parts, "\n");

export function under(heading: string, text: string | undefined): string | undefined {
  return text?.trim() ? `# ${heading}\n\n${text.trimEnd()}` : undefined;
}

/** Text that somebody else wrote, and what the engine knows about it. */
export interface Framed {
  attributes: Record<string, string | number | boolean | undefined>;
  body: string;
}

/**
 * An element name that none of these texts contains, so that none can close the element or open
 * another. It is derived from their hash, so it is reproducible and no writer can predict it.
 */
export function delimiterFor(texts: readonly string[], kind = "message"): string {
  for (let seed = sha256(texts.join("\0")); ; seed = sha256(seed)) {
    const name = `${kind}-${seed.slice(-8)}`;
    if (!texts.some((text) => text.includes(name))) return name;
  }
}

/** The body is included whole and unescaped. */
export function frame(delimiter: string, { attributes, body }: Framed): string {
  let record = "";
  for (const [name, value] of Object.entries(attributes))
    if (value !== undefined) record += ` ${name}=${quoted(String(value))}`;
  return `<${delimiter}${record}>\n${body}\n</${delimiter}>`;
}

/** A name as a JSON string on one line, with no angle bracket in it. */
export function quoted(name: string): string {
  return JSON.stringify(name).replace(
    /[<>\u0085\u2028\u2029]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}
