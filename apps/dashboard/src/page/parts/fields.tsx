import { escapeControls } from "@troupe/core";
import { Verbatim } from "./basics.js";

export const asText = (value: unknown, indent?: number) =>
  typeof value === "string" ? value : JSON.stringify(value, null, indent);

/** Each value in a box of its own, so a text reads as it was written and cannot pass for another field. */
export function Fields({ of }: { of: unknown }) {
  if (typeof of !== "object" || of === null) return <Verbatim text={asText(of ?? null)} />;
  return Object.entries(of).map(([name, value]) => (
    <div key={name}>
      <p class="id">{escapeControls(name)}</p>
      <Verbatim text={asText(value, 2)} />
    </div>
  ));
}
