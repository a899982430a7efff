import type { Diagnosis } from "@troupe/engine";
import { green, indent, lines, red, type Text, yellow } from "../terminal/text.js";

const COLOURS = { ok: green, warning: yellow, broken: red };
const COLUMN = 10;

export function renderDiagnosis({ checks }: Diagnosis): Text {
  return lines(
    checks.flatMap(({ name, status, msg, remedy }) => [
      [name.padEnd(COLUMN), COLOURS[status](status.padEnd(COLUMN)), msg],
      ...(remedy ? [indent(remedy, " ".repeat(2 * COLUMN))] : []),
    ]),
  );
}
