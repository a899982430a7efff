import { type Position, type Problem, warning } from "./problem.js";

/** Words that say nothing about when to call somebody. */
const FILLER = new Set(
  "a an the this is i am our my agent persona assistant channel skill role helper todo tbd description".split(
    " ",
  ),
);

const wordsOf = (text = "") => text.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];

/** A description must say something that the name and the title do not. */
export function descriptionWarnings(
  { name, title, description }: { name: string; title?: string; description?: string },
  at: Position,
): Problem[] {
  const remedy = "Describe in a sentence what it does and when to call it.";
  if (!description) {
    const msg = "There is no description, so a caller cannot tell when to call it.";
    return [warning("no_description", at, msg, remedy)];
  }
  const known = new Set([...wordsOf(name), ...wordsOf(title)]);
  if (wordsOf(description).some((word) => !known.has(word) && !FILLER.has(word))) return [];
  const msg =
    "The description says no more than the name, so a caller cannot tell when to call it.";
  return [warning("vague_description", at, msg, remedy)];
}

/** The engine writes how to answer into every turn, with the real thread id. A copy goes stale. */
export function copiedTextWarnings(text: string, at: (offset: number) => Position): Problem[] {
  const offset = text.search(/\bnxc\s+reply\b|\bObligation: thread\b/);
  if (offset === -1) return [];
  const msg = "This repeats how to answer, which the engine tells every session itself.";
  const remedy = "Remove it. Say only what counts as finished, and what to bring back.";
  return [warning("copied_engine_text", at(offset), msg, remedy)];
}
