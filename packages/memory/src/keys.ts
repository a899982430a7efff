const SLUG_CHARACTERS = 40;

/** The opening words of a text, in any script, as a key. Empty if it has none. */
export function slug(text: string): string {
  const words = text
    .normalize("NFC")
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}]+/gu, "-");
  return [...words.slice(0, 4 * SLUG_CHARACTERS)]
    .slice(0, SLUG_CHARACTERS)
    .join("")
    .replace(/^-|-$/g, "");
}
