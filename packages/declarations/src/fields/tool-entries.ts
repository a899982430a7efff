// The entries in a text of tools and rules, such as `Read Bash(git add *)`.

export const NEGATION = /^(!|(not?|never|except|without)$)/i;

export function splitOutsideParentheses(text: string): string[] {
  const entries = [""];
  let depth = 0;
  for (const piece of pieces(text)) {
    depth = Math.max(0, depth + depthChange(piece));
    if (depth === 0 && /^[\s,]/.test(piece)) entries.push("");
    else entries[entries.length - 1] += piece;
  }
  return entries.filter((entry) => entry !== "");
}

/** A name, then at most one pair of outer parentheses. `Bash (ls)` must never pass as `Bash`. */
export function isWellFormed(entry: string): boolean {
  if (entry.startsWith("(")) return false;
  let depth = 0;
  let closed = false;
  for (const piece of pieces(entry)) {
    depth += depthChange(piece);
    if (closed || depth < 0) return false;
    closed = piece === ")" && depth === 0;
  }
  return depth === 0;
}

/**
 * Splits into characters. An escaped parenthesis stays one piece, so it does not count as nesting.
 */
function pieces(text: string): string[] {
  return text.match(/\\[\\()]|./gs) ?? [];
}

function depthChange(piece: string): number {
  return Number(piece === "(") - Number(piece === ")");
}
