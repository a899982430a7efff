/** Every control character but tab and newline, and the marks that reorder a line. */
const CONTROLS = /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu;

/** Spells out the characters that could steer a terminal, or make one command look like another. */
export function escapeControls(text: string): string {
  if (text.search(CONTROLS) < 0) return text;
  return text
    .replaceAll("\r\n", "\n")
    .replace(CONTROLS, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`);
}
