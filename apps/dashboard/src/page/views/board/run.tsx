import { oneLine } from "@troupe/core";
import type { RunItemView, RunView } from "@troupe/engine";
import { type Words, withoutCommands } from "@troupe/engine/words";
import { StartRun, StopRun } from "../../actions/run.js";
import { Badge, Row } from "../../parts/basics.js";
import { LastCommandFailed } from "../../parts/work.js";
import { useCall } from "../../state/live.js";
import { useHoldOnChange } from "../../state/pointer.js";
import { link } from "../../state/route.js";

/** In the order in which a run's items are counted and listed. */
const STATES = {
  needs_decision: { tone: "attention", label: "waiting for you" },
  interrupted: { tone: "failed", label: "interrupted" },
  failed: { tone: "failed", label: "failed" },
  working: { tone: "busy", label: "at work" },
  closed: { tone: "done", label: "done" },
  waiting: { tone: "queued", label: "not taken" },
  blocked: { tone: "queued", label: "blocked" },
} satisfies Record<string, Words>;

const stateOf = ({ state, thread_id }: RunItemView) =>
  state === "waiting" && thread_id ? "working" : state;

const byState = ({ items }: RunView) =>
  Object.entries(STATES)
    .map(([state, words]) => ({ ...words, items: items.filter((it) => stateOf(it) === state) }))
    .filter(({ items }) => items.length > 0);

export function RunProgress({ run }: { run: RunView }) {
  const groups = byState(run);
  return (
    <span class="progress">
      <span class="facts">
        <b>
          The run to “{run.to}” is {run.open ? (run.stopped ? "ending" : "open") : "over"}
        </b>
        {groups.map(({ tone, label, items }) => (
          <Badge key={label} tone={tone} label={`${items.length} ${label}`} />
        ))}
      </span>
      <span class="shares">
        {groups.map(({ tone, label, items }) => (
          <span key={label} class={tone} style={{ flexGrow: items.length }} />
        ))}
      </span>
      {run.stopped && (
        <span class="dim">It takes no more items: {withoutCommands(run.stopped.msg)}</span>
      )}
    </span>
  );
}

const LONGEST_LINE = 200;

/** The newest run, with the items that it has taken. The columns have the others. */
export function Run({ run }: { run: RunView | null }) {
  useHoldOnChange([`${run?.run} ${run?.open} ${run?.stopped?.code}`]);
  const taken = (run ? byState(run) : []).flatMap(({ items, ...words }) =>
    items.flatMap(({ thread_id: root, ...item }) => (root ? { ...item, root, words } : [])),
  );
  const threads = taken.filter(({ state }) => state === "closed").map(({ root }) => root);
  const lastCommandFailed = useCall("lastCommandFailed", { threads }).data ?? [];
  return (
    <section class="run card" aria-label="Run">
      <header class="heading">
        {run ? (
          <RunProgress run={run} />
        ) : (
          <p class="dim">A run hands each ready item to the team.</p>
        )}
        {run?.open && !run.stopped && <StopRun run={run} />}
        {!run?.open && <StartRun lastTo={run?.to} />}
      </header>
      <div class="lines bounded">
        {taken.map(({ id, root, title, detail, words }) => (
          <Row key={id} href={link("report", root)}>
            <span class="title" dir="auto">
              {title}
            </span>
            <span class="gist" dir="auto">
              {oneLine(withoutCommands(detail), LONGEST_LINE)}
            </span>
            {lastCommandFailed.includes(root) ? <LastCommandFailed /> : <Badge {...words} />}
          </Row>
        ))}
      </div>
    </section>
  );
}
