import { escapeControls } from "@troupe/core";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { ToolCall } from "../../server/failed-calls.js";
import { Verbatim } from "./basics.js";
import { asText } from "./fields.js";
import { Time } from "./times.js";

interface FoldProps {
  name: string;
  gist: string;
  at: string;
  kind: string;
  mark?: ComponentChildren;
  children: ComponentChildren;
}

const GIST = 300;

/** A line that can be expanded. Its content is drawn only while it is. */
export function Fold({ name, gist, at, kind, mark, children }: FoldProps) {
  const [open, setOpen] = useState(false);
  return (
    <details class={kind} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <b>{name}</b>
        <span class="gist" dir="auto">
          {escapeControls(gist.slice(0, GIST))}
        </span>
        {mark}
        <Time at={at} />
      </summary>
      {open && children}
    </details>
  );
}

/** A tool call, with its output once there is one. */
export function CallFold(props: { call: ToolCall; output?: string; mark: ComponentChildren }) {
  const { call, output, mark } = props;
  const fields = Object.entries(call.input);
  return (
    <Fold name={call.tool} gist={asText(fields[0]?.[1] ?? "")} at={call.at} kind="call" mark={mark}>
      <Verbatim text={fields.map(([name, value]) => `${name}: ${asText(value)}`).join("\n")} />
      {output !== undefined && <Verbatim text={output || "(no output)"} />}
    </Fold>
  );
}
