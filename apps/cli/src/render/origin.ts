import type { MessageView, Whereabouts } from "@troupe/engine";
import { cyan, dim, red, type Text, yellow } from "../terminal/text.js";

const UNTRUSTED = red(" [untrusted]");

/** The machine that runs a chat, unless it is this one. */
export function renderWhereabouts({ machine, untrusted }: Whereabouts): Text {
  return [machine && !machine.here ? cyan(` on ${machine.name}`) : "", untrusted ? UNTRUSTED : ""];
}

/** The machine on which something was written. */
export function renderOrigin(
  origin: Pick<MessageView, "machine" | "untrusted" | "overruled">,
): Text {
  return [
    origin.machine ? dim(`  on ${origin.machine.name}`) : "",
    origin.untrusted ? UNTRUSTED : "",
    origin.overruled ? yellow(" [overruled by a take-over]") : "",
  ];
}
