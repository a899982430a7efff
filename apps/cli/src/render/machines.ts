import type {
  Bound,
  HeldEdit,
  MachineView,
  MessageView,
  OrderView,
  SyncPass,
  Whereabouts,
} from "@troupe/engine";
import {
  bold,
  count,
  cyan,
  dim,
  indent,
  lines,
  oneLine,
  paragraphs,
  red,
  type Text,
  table,
  yellow,
} from "../terminal/text.js";

const UNTRUSTED = red(" [untrusted]");

export function renderWhereabouts({ machine, untrusted }: Whereabouts): Text {
  return [machine && !machine.here ? cyan(` on ${machine.name}`) : "", untrusted ? UNTRUSTED : ""];
}

export function renderOrigin(
  origin: Pick<MessageView, "machine" | "untrusted" | "overruled">,
): Text {
  return [
    origin.machine ? dim(`  on ${origin.machine.name}`) : "",
    origin.untrusted ? UNTRUSTED : "",
    origin.overruled ? yellow(" [overruled by a take-over]") : "",
  ];
}

export function renderOrder(order: OrderView): Text {
  const { from, kind, at, body, refusal } = order;
  return lines([
    [bold(oneLine(from)), dim(`  ${kind}  ${at}`), renderOrigin(order)],
    ...(body === null ? [] : [indent(body)]),
    refusal
      ? red(`Refused: ${oneLine(refusal.msg, 500)}`)
      : yellow("Waiting for the machine that runs the chat."),
  ]);
}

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
