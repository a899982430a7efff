import type { TranscriptLine } from "@troupe/engine";
import { wasHeld } from "@troupe/engine/words";
import type { ToolCall } from "../../../server/failed-calls.js";
import { Badge, Verbatim } from "../../parts/basics.js";
import { CallFold, Fold } from "../../parts/fold.js";
import { Markdown } from "../../parts/markdown.js";
import { link } from "../../state/route.js";

export type ToolResult = Extract<TranscriptLine, { kind: "tool_result" }>;

const FOLDED = { input: "Told", thinking: "Thought", compaction: "Compacted" };

export function Line({ line, result }: { line: TranscriptLine; result?: ToolResult }) {
  switch (line.kind) {
    case "text":
      return (
        <div class="said">
          <Markdown text={line.text} />
        </div>
      );
    case "input":
    case "thinking":
    case "compaction":
      return (
        <Fold name={FOLDED[line.kind]} gist={line.text} at={line.at} kind={line.kind}>
          <Verbatim text={line.text} />
        </Fold>
      );
    case "tool_call":
      return <Call call={line} result={result} />;
    case "discarded":
      return (
        <p class="said dim">
          {line.reason === "broken_stream" ? "The response broke off." : "No summary came."}
        </p>
      );
    case "tool_result":
    case "usage":
      return null;
  }
}

function Call({ call, result }: { call: ToolCall; result?: ToolResult }) {
  const rules = result?.rules ?? [];
  const held = wasHeld(rules);
  const mark =
    (!result && <Badge tone="waiting" label="no result yet" />) ||
    (held && <Badge tone="attention" label="held" />) ||
    (result?.is_error && <Badge tone="failed" label="failed" />);
  return (
    <div class={held ? "held" : result?.is_error ? "went-wrong" : undefined}>
      <CallFold call={call} output={result?.text} mark={mark} />
      {rules.map(({ subject, hash }) => (
        <p key={subject} class="rule-read">
          {held ? "Not run. Handed the rule " : "Read the rule "}
          <a href={link("rules", subject, hash)}>{subject}</a>
        </p>
      ))}
    </div>
  );
}
