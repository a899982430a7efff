import type { ChannelEntry, ThreadStatus } from "@troupe/engine";
import { endingWords } from "@troupe/engine/words";
import { useId, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { layOut } from "./step-layout.js";

interface Props {
  channel: ChannelEntry;
  /** The members' threads, which show the steps that are current or visited. */
  members: ThreadStatus[];
}

export function StepGraph({ channel, members }: Props) {
  const graph = useMemo(() => layOut(channel), [JSON.stringify(channel)]);
  const arrow = useId();
  const { width, height, steps, edges } = graph;
  const visits = (id: string) => members.filter(({ step, to }) => (step ?? to) === id);
  const isCurrent = (id: string) => visits(id).some(({ state }) => state === "open");
  const words = [
    ...steps.map(({ id }) => (isCurrent(id) ? `${id} (current)` : id)),
    ...edges.flatMap(({ from, to, label }) => (label ? `${from} may send back to ${to}` : [])),
  ];
  // A graph that is wider than its frame scrolls to keep the current step visible.
  const frame = useRef<HTMLDivElement>(null);
  const current = steps.find(({ id }) => isCurrent(id));
  const middle = current && current.x + current.width / 2;
  useLayoutEffect(() => {
    if (middle) frame.current?.scrollTo({ left: middle - frame.current.clientWidth / 2 });
  }, [middle]);

  return (
    <div class="graph" ref={frame}>
      <svg
        width={width}
        height={height}
        role="img"
        aria-label={`${channel.name}: ${words.join(", ")}`}
      >
        <marker
          id={arrow}
          viewBox="0 0 8 8"
          refX="8"
          refY="4"
          markerWidth="6"
          markerHeight="6"
          orient="auto"
        >
          <path d="M0,0 L8,4 L0,8 z" />
        </marker>
        {edges.map(({ path, label, x, y }) => (
          <g key={path} class={label ? "edge back" : "edge"}>
            <path d={path} marker-end={`url(#${arrow})`} />
            <text x={x} y={y}>
              {label}
            </text>
          </g>
        ))}
        {steps.map(({ id, caption, command, isChannel, x, y, width, height }) => {
          const last = visits(id).at(-1);
          const pass = last?.pass && last.pass > 1 ? ` ×${last.pass}` : "";
          const progress = isCurrent(id)
            ? "current"
            : last
              ? `visited ${endingWords(last).tone}`
              : "";
          return (
            <g key={id} class={`step ${progress}`} transform={`translate(${x} ${y})`}>
              {command && <title>{command}</title>}
              {isChannel && <rect x="3" y="-3" width={width} height={height} rx="7" />}
              <rect width={width} height={height} rx="7" />
              <circle cx="14" cy={height / 2} r="3.5" />
              <text class="name" x="26" y={caption ? 14 : height / 2}>
                {id}
                {pass}
              </text>
              <text x="26" y="29">
                {caption}
              </text>
            </g>
          );
        })}
      </svg>
    </div>
  );
}
