import type { ItemStatus, RunView } from "@troupe/engine";
import { useEffect, useState } from "preact/hooks";
import { Badge, PAGE, Problem, Row, Section, ShowMore } from "../../parts/basics.js";
import type { Output } from "../../state/client.js";
import { announce } from "../../state/connection.js";
import { useCall, when } from "../../state/live.js";
import { link } from "../../state/route.js";
import { Item, ItemFacts, statusWords } from "./item.js";
import { Run } from "./run.js";

const COLUMNS = { open: "Open", in_progress: "In progress", closed: "Closed" };
const RUN_LOOK_MS = 1_000;

export function BoardView({ path: [id] }: { path: string[] }) {
  const { data: run, error } = useCall("run", {}, when("operation", "board", "heartbeat"));
  // No event is sent when a run stops or ends, so an open run is polled.
  useEffect(() => {
    if (!run?.open) return undefined;
    const timer = setInterval(
      () => document.hidden || announce({ kind: "heartbeat" }),
      RUN_LOOK_MS,
    );
    return () => clearInterval(timer);
  }, [run?.open]);
  return (
    <div class="page">
      <Problem text={error} />
      {run !== undefined && <Run run={run} />}
      <div class="board">
        <Column status="open" run={run} />
        <Column status="in_progress" />
        <Column status="closed" />
      </div>
      {id && <Item key={id} id={id} />}
    </div>
  );
}

function Column({ status, run }: { status: ItemStatus; run?: RunView | null }) {
  const [limit, setLimit] = useState(PAGE);
  const { data, error } = useCall("items", { status, limit }, when("board"));
  return (
    <Section title={COLUMNS[status]} count={data?.more ? undefined : data?.items.length}>
      <Problem text={error} />
      {data?.items.map((item) => (
        <Row key={item.id} href={link("board", item.id)}>
          <span class="title" dir="auto">
            {item.title}
          </span>
          <ItemFacts item={item} />
          <Blockers item={item} run={run} />
        </Row>
      ))}
      {data?.items.length === 0 && status === "open" && (
        <p class="dim">
          <code>nxf import</code> and <code>nxf create</code> add items.
        </p>
      )}
      {data?.more && <ShowMore onClick={() => setLimit(limit + PAGE)} />}
    </Section>
  );
}

function Blockers({ item, run }: { item: Output<"items">["items"][number]; run?: RunView | null }) {
  const blockers = item.depends_on.filter(({ id }) => item.blocked_by.includes(id));
  const waits = blockers.map(({ title, status }) => `waits for “${title}”, ${statusWords(status)}`);
  // A run also holds an item back until the work of its closed dependencies has landed.
  const isHeldBack = run?.items.some(({ id, state }) => id === item.id && state === "blocked");
  if (isHeldBack && blockers.length === 0) {
    const titles = item.depends_on.map(({ title }) => `“${title}”`).join(", ");
    waits.push(`waits until the work on ${titles} has landed`);
  }
  return waits.map((label, place) => <Badge key={place} tone="attention" label={label} />);
}
