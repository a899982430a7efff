import { type EdgeLabel, Graph, type GraphLabel, layout, type NodeLabel } from "@dagrejs/dagre";
import type { ChannelEntry } from "@troupe/engine";

interface StepNode {
  id: string;
  /** Who does the step, or what it does, unless the id says so. */
  caption?: string;
  /** The whole of a command, of which the caption may show only the start. */
  command?: string;
  /** A whole channel takes it. */
  isChannel?: boolean;
}

interface Edge {
  from: string;
  to: string;
  /** Only an edge that leads back has a label. */
  label?: string;
}

const HEIGHT = 42;
const LETTER = 7.5;
const COMMAND_LETTERS = 22;

/** dagre keeps nodes in plain objects, where a step named `constructor` would exist already. */
const nodeOf = (id: string) => `step ${id}`;

/** A channel's steps and the edges between them, placed from left to right. */
export function layOut(channel: ChannelEntry) {
  const { steps, edges } = shapeOf(channel);
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>({ multigraph: true });
  // Members that work at once share one rank, and top-to-bottom puts a rank in a row.
  const rankdir = channel.flow === "parallel" ? "TB" : "LR";
  graph.setGraph({ rankdir, ranksep: 44, nodesep: 10, edgesep: 22, marginx: 4, marginy: 4 });
  for (const { id, caption = "" } of steps) {
    const width = Math.max(104, Math.max(id.length, caption.length) * LETTER + 40);
    graph.setNode(nodeOf(id), { width, height: HEIGHT });
  }
  const named = edges.map(({ from, to, label }, index) => {
    const size = label ? { width: label.length * 6, height: 14, weight: 1 } : { weight: 8 };
    graph.setEdge(nodeOf(from), nodeOf(to), { ...size, labelpos: "l", labeloffset: 3 }, `${index}`);
    return { from, to, label, name: `${index}` };
  });
  layout(graph);
  const { width = 0, height = 0 } = graph.graph();
  return {
    width,
    height,
    steps: steps.map((step) => {
      const { x = 0, y = 0, width, height } = graph.node(nodeOf(step.id));
      return { ...step, x: x - width / 2, y: y - height / 2, width, height };
    }),
    edges: named.map(({ from, to, label, name }) => {
      const { points = [], x, y } = graph.edge(nodeOf(from), nodeOf(to), name);
      return { from, to, label, x, y, path: curveAlong(points) };
    }),
  };
}

function shapeOf({ flow, steps, members, nested }: ChannelEntry): {
  steps: StepNode[];
  edges: Edge[];
} {
  if (flow !== "steps") {
    const chain = members.slice(1).map((to, index) => ({ from: members[index] as string, to }));
    const node = (id: string) =>
      nested.includes(id) ? { id, caption: "channel", isChannel: true } : { id };
    return { steps: members.map(node), edges: flow === "sequential" ? chain : [] };
  }
  const forth = steps.flatMap(({ id, next }) => (next ? [{ from: id, to: next }] : []));
  const back = steps.flatMap(({ id, on_needs_rework: to, max_passes }) =>
    to ? [{ from: id, to, label: `rework, up to ${max_passes} passes` }] : [],
  );
  return { steps: steps.map(stepNode), edges: [...forth, ...back] };
}

function stepNode({ id, kind, target, run, land }: ChannelEntry["steps"][number]): StepNode {
  if (kind === "channel") return { id, caption: `channel ${target}`, isChannel: true };
  if (!run) return { id, caption: target ?? `land: ${land}` };
  const letters = [...run.trim().replace(/\s+/g, " ")];
  const rest = letters.length > COMMAND_LETTERS ? "…" : "";
  return { id, caption: `$ ${letters.slice(0, COMMAND_LETTERS).join("")}${rest}`, command: run };
}

/** Starts and ends at the outer points, and rounds off those between. */
function curveAlong(points: { x: number; y: number }[]): string {
  const parts = points.map(({ x, y }, index) => {
    const next = points[index + 1];
    if (index === 0) return `M${x},${y}`;
    if (!next) return `L${x},${y}`;
    return `Q${x},${y} ${(x + next.x) / 2},${(y + next.y) / 2}`;
  });
  return parts.join(" ");
}
