import { count } from "@troupe/core";
import type { TranscriptLine } from "@troupe/engine";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Problem } from "../../parts/basics.js";
import { ask } from "../../state/client.js";
import { useLive } from "../../state/live.js";
import { Line, type ToolResult } from "./transcript-line.js";

const SHOWN = 200;
const NEAR_END_PX = 24;

/** A session's newest lines. It follows them while the reader is at the end. */
export function Transcript({ session, root }: { session: string; root: string }) {
  const { data: lines = [], error } = useLive<TranscriptLine[]>(
    session,
    async (known = []) => [...known, ...(await ask("transcript", { session, from: known.length }))],
    (change) => change.kind === "transcript" && change.root === root,
  );
  const results = new Map<string, ToolResult>();
  for (const line of lines) if (line.kind === "tool_result") results.set(line.id, line);
  const entries = lines.filter(({ kind }) => kind !== "tool_result" && kind !== "usage");

  // Once the reader scrolls up, the first line stays fixed, so new lines do not shift the text.
  const [pinned, pin] = useState<number>();
  const first = pinned ?? Math.max(0, entries.length - SHOWN);
  const pane = useRef<HTMLDivElement>(null);
  const following = useRef(true);
  useLayoutEffect(() => {
    if (following.current) pane.current?.scrollTo({ top: pane.current.scrollHeight });
  }, [lines.length]);

  return (
    <div
      class="transcript folds card"
      ref={pane}
      onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
        following.current = scrollHeight - scrollTop - clientHeight < NEAR_END_PX;
        pin(following.current ? undefined : first);
      }}
    >
      <Problem text={error} />
      {first > 0 && (
        <button type="button" onClick={() => pin(Math.max(0, first - SHOWN))}>
          Show more of {count(first, "earlier line")}
        </button>
      )}
      {entries.slice(first).map((line, index) => (
        <Line
          key={first + index}
          line={line}
          result={line.kind === "tool_call" ? results.get(line.id) : undefined}
        />
      ))}
      {entries.length === 0 && <p class="said dim">Nothing yet.</p>}
    </div>
  );
}
