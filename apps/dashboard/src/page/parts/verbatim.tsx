import { escapeControls } from "@troupe/core";

export function Verbatim({ text }: { text: string }) {
  return <pre>{escapeControls(text)}</pre>;
}
