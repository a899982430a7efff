import type { Effect } from "@troupe/coordinator";
import { cross } from "./cross.js";
import { checkLine } from "./deadlock.js";
import type { Errand } from "./errand.js";
import { watchBorder } from "./watch.js";

type BorderEffect = Extract<Effect, { kind: "cross" | "check-border" | "check-line" }>;

/** Nothing that goes wrong in another workspace makes this fail. */
export function runErrand(errand: Errand, effect: BorderEffect): Promise<void> {
  switch (effect.kind) {
    case "cross":
      return cross(errand, effect);
    case "check-border":
      return watchBorder(errand, effect);
    case "check-line":
      return checkLine(errand);
  }
}
