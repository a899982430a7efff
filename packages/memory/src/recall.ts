import type { Memory } from "./memory.js";

const fold = (text: string) => text.normalize("NFKC").toLowerCase();

/** The memories that hold every word of the text. No character has a special meaning. */
export function recall(memories: readonly Memory[], text: string): Memory[] {
  const words = fold(text).split(/\s+/);
  return memories.filter((memory) => {
    const whole = fold(`${memory.key} ${memory.category} ${memory.text}`);
    return words.every((word) => whole.includes(word));
  });
}
