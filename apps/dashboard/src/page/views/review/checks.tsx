import { escapeControls, formatAmount } from "@troupe/core";
import type { CheckView, OperationView } from "@troupe/engine";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Badge, Problem, Section } from "../../parts/basics.js";
import { checkWords, lastChecks } from "../../parts/work.js";
import { useCall } from "../../state/live.js";

/** Every run of a check, oldest first. A log is read once it is opened. */
export function Checks({ operation }: { operation: OperationView }) {
  const { root, checks } = operation;
  if (checks.length === 0) return null;
  const counting = lastChecks(operation);
  return (
    <Section title="Checks" count={checks.length}>
      <div class="card folds">
        {checks.map((check) => (
          <Check
            key={`${check.step} ${check.pass}`}
            thread={root}
            check={check}
            counts={counting.includes(check)}
          />
        ))}
      </div>
    </Section>
  );
}

interface CheckProps {
  thread: string;
  check: CheckView;
  counts: boolean;
}

function Check({ thread, check, counts }: CheckProps) {
  const { step, pass } = check;
  const [open, setOpen] = useState(false);
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary data-row>
        <b>{step}</b>
        <span class="gist">
          pass {pass}
          {!counts && ", run again since"}
        </span>
        <Badge {...checkWords(check)} />
      </summary>
      {open && <Log thread={thread} step={step} pass={pass} />}
    </details>
  );
}

type Place = { thread: string; step: string; pass: number };

/** It starts at the end, where a failure usually is. Earlier parts are read on request. */
function Log(place: Place) {
  const [ends, setEnds] = useState<(number | undefined)[]>([undefined]);
  return (
    <div class="log" role="log" aria-label={`${place.step}, pass ${place.pass}`}>
      {ends.map((before, index) => (
        <Part
          key={before ?? "end"}
          request={{ ...place, before }}
          onEarlier={index === 0 ? (start) => setEnds([start, ...ends]) : undefined}
        />
      ))}
    </div>
  );
}

function Part(props: { request: Place & { before?: number }; onEarlier?(start: number): void }) {
  const { request, onEarlier } = props;
  const { data, error } = useCall("checkLog", request);
  const text = useRef<HTMLPreElement>(null);
  useLayoutEffect(() => {
    const pane = text.current?.parentElement;
    pane?.scrollTo({ top: (text.current?.offsetHeight ?? 0) + (text.current?.offsetTop ?? 0) });
  }, [data !== undefined]);
  if (!data) return <Problem text={error} />;
  return (
    <>
      {onEarlier && data.start > 0 && (
        <button type="button" onClick={() => onEarlier(data.start)}>
          Show more of {formatAmount(data.start)} earlier bytes
        </button>
      )}
      <pre ref={text}>{escapeControls(data.text) || "(no output)"}</pre>
    </>
  );
}
