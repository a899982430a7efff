import { escapeControls } from "@troupe/core";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Verbatim } from "./basics.js";

/** Shows the start of what is long, and the rest on request. */
export function Clamped({ children }: { children: ComponentChildren }) {
  const frame = useRef<HTMLDivElement>(null);
  const [isCut, setCut] = useState(false);
  const [isWhole, setWhole] = useState(false);
  useLayoutEffect(() => {
    const element = frame.current;
    if (!element) return undefined;
    const sizes = new ResizeObserver(() => setCut(element.scrollHeight > element.clientHeight + 1));
    sizes.observe(element.firstElementChild ?? element);
    return () => sizes.disconnect();
  }, []);
  return (
    <div>
      <div ref={frame} class={isWhole ? undefined : isCut ? "clamped cut" : "clamped"}>
        <div>{children}</div>
      </div>
      {(isCut || isWhole) && (
        <button type="button" class="more" onClick={() => setWhole(!isWhole)}>
          {isWhole ? "Show less" : "Show all"}
        </button>
      )}
    </div>
  );
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: a colour's code starts with one
const COLOURS = /\u001b\[[\d;]*m/g;

/** A check's verdict: its first line, and then its output, scrolled to the end. */
export function CommandOutput({ text }: { text: string }) {
  const [first = "", ...rest] = text.replace(COLOURS, "").split("\n");
  const output = rest.join("\n").replace(/^\n+/, "");
  return (
    <>
      <p>{escapeControls(first)}</p>
      {output && (
        <div class="log from-end">
          <Verbatim text={output} />
        </div>
      )}
    </>
  );
}
