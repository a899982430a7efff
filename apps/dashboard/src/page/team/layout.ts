import { type EdgeLabel, Graph, type GraphLabel, layout, type NodeLabel } from "@dagrejs/dagre";
import type { ChannelEntry } from "@troupe/engine";

export interface Station {
  id: string;
  /** Who works there, if that is not its id. */
  target?: string;
}

interface Way {
  from: string;
  to: string;
  /** Only a way back has a label. */
  label?: string;
}

const HEIGHT = 42;
const LETTER = 7.5;

/** A channel's stations and the ways between them, placed from left to right. */
export function layOut(channel: ChannelEntry) {
  const { stations, ways } = shapeOf(channel);
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>({ multigraph: true });
  graph.setGraph({ rankdir: "LR", ranksep: 44, nodesep: 10, edgesep: 14, marginx: 3, marginy: 3 });
  for (const { id, target = "" } of stations) {
    const width = Math.max(104, Math.max(id.length, target.length) * LETTER + 40);
    graph.setNode(id, { width, height: HEIGHT });
  }
  const edges = ways.map(({ from, to, label }, index) => {
    const size = label ? { width: label.length * 6, height: 14, weight: 1 } : { weight: 8 };
    graph.setEdge(from, to, { ...size, labelpos: "r", labeloffset: 3 }, `${index}`);
    return { v: from, w: to, name: `${index}`, label };
  });
  layout(graph);
  const { width = 0, height = 0 } = graph.graph();
  return {
    width,
    height,
    stations: stations.map((station) => {
      const { x = 0, y = 0, width, height } = graph.node(station.id);
      return { ...station, x: x - width / 2, y: y - height / 2, width, height };
    }),
    ways: edges.map(({ label, ...edge }) => {
      const { points = [], x, y } = graph.edge(edge);
      return { from: edge.v, to: edge.w, label, x, y, path: curveAlong(points) };
    }),
  };
}

function shapeOf({ flow, steps, members }: ChannelEntry): { stations: Station[]; ways: Way[] } {
  if (flow !== "steps") {
    const chain = members.slice(1).map((to, index) => ({ from: members[index] as string, to }));
    return { stations: members.map((id) => ({ id })), ways: flow === "sequential" ? chain : [] };
  }
  const forth = steps.flatMap(({ id, next }) => (next ? [{ from: id, to: next }] : []));
  const back = steps.flatMap(({ id, on_needs_rework: to, max_passes }) =>
    to ? [{ from: id, to, label: `rework, ${max_passes} passes at most` }] : [],
  );
  return { stations: steps.map(({ id, target }) => ({ id, target })), ways: [...forth, ...back] };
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
