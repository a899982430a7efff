import { count } from "@troupe/core";
import type { Bound, HeldEdit, MachineView, SyncPass } from "@troupe/engine";
import {
  bold,
  dim,
  indent,
  lines,
  oneLine,
  paragraphs,
  type Text,
  table,
} from "../terminal/text.js";
import { renderOrigin } from "./origin.js";

export function renderMachines(machines: readonly MachineView[]): Text {
  if (machines.length === 0) {
    return "This workspace syncs with no other machine. `nxs sync bind nats://HOST` starts that.";
  }
  return table(
    ["NAME", "STATE", "TRUST", "ID"],
    machines.map(({ name, online, trusted, self, id }) => [
      name,
      online ? "online" : "offline",
      trustOf({ trusted, self }),
      id,
    ]),
  );
}

function trustOf({ trusted, self }: Pick<MachineView, "trusted" | "self">): string {
  if (self) return "this machine";
  return trusted ? "trusted" : "untrusted";
}

export function renderPass({ published, received }: SyncPass): Text {
  return `Published ${count(published, "message")} and received ${received}.`;
}

export function renderBound(bound: Bound): Text {
  return lines([
    `${bound.workspace} now syncs through ${bound.servers.join(", ")}, and this machine is ${bound.name}.`,
    renderPass(bound),
    `On each of the other machines, run: nxs sync trust add ${bound.key}`,
    "This machine is online while its daemon runs: nxs sync daemon",
  ]);
}

export function renderHeld(edits: readonly HeldEdit[]): Text {
  if (edits.length === 0) return "No edits are held.";
  const entries = edits.map(({ kind, subject, fields, author, machine, at }) => {
    const values = Object.entries(fields).map(
      ([name, value]) => `${name}: ${JSON.stringify(value)}`,
    );
    const origin = renderOrigin({ machine, untrusted: true });
    return lines([
      [bold(`${kind} ${oneLine(subject)}`), dim(`  by ${oneLine(author)}  ${at}`), origin],
      indent(values.join("\n") || "forgotten"),
    ]);
  });
  return paragraphs([...entries, "`nxs sync trust add KEY` applies a machine's edits."]);
}
