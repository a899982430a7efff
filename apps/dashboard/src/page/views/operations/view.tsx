import { signal } from "@preact/signals";
import type { OperationView } from "@troupe/engine";
import { rootOf } from "@troupe/engine/words";
import { useState } from "preact/hooks";
import { Empty, PAGE, Problem, Row, SearchField, Section, ShowMore } from "../../parts/basics.js";
import { Origin, Spent } from "../../parts/labels.js";
import { Age } from "../../parts/times.js";
import { Status, useLastCommandFailed } from "../../parts/work.js";
import { useCall, when } from "../../state/live.js";
import { link } from "../../state/route.js";
import { Operation } from "./operation.js";

const query = signal("");

export function OperationsView({ open, path }: { open: OperationView[]; path: string[] }) {
  const [root, thread, message] = path;
  return (
    <div class={root ? "split chosen" : "split"}>
      <aside aria-label="Operations">
        <SearchField label="Search messages" query={query} />
        {query.value.trim() ? (
          <Hits text={query.value} chosen={message} />
        ) : (
          <Lists open={open} root={root} />
        )}
      </aside>
      <div class="detail" key={root} tabIndex={-1}>
        {root ? (
          <Operation root={root} selected={thread ?? root} message={message} />
        ) : (
          <Empty title="Choose an operation">
            Or press <kbd>n</kbd> to give the team work.
          </Empty>
        )}
      </div>
    </div>
  );
}

/** Only one page of the finished operations is ever loaded or drawn. */
function Lists({ open, root }: { open: OperationView[]; root?: string }) {
  const [cursors, setCursors] = useState<string[]>([]);
  const input = { all: true, limit: PAGE + 1, before: cursors.at(-1) };
  const { data, error } = useCall("status", input, when("operation"));
  const loaded = data?.operations.toReversed() ?? [];
  const page = loaded.slice(0, PAGE);
  const lastCommandFailed = useLastCommandFailed(page);
  const next = loaded.length > PAGE ? page.at(-1)?.root : undefined;
  const lists = listedOnce(open.toReversed(), page);
  return (
    <>
      <Section title="Open" count={lists.open.length}>
        {lists.open.map((operation) => entry(operation, root))}
      </Section>
      <Section title="Finished">
        <Problem text={error} />
        {lists.finished.map((operation) => entry(operation, root, lastCommandFailed))}
        {(next || cursors.length > 0) && (
          <div class="buttons">
            <button
              type="button"
              disabled={cursors.length === 0}
              onClick={() => setCursors(cursors.slice(0, -1))}
            >
              Newer
            </button>
            <button
              type="button"
              disabled={!next}
              onClick={() => next && next !== cursors.at(-1) && setCursors([...cursors, next])}
            >
              Older
            </button>
          </div>
        )}
      </Section>
    </>
  );
}

/** The two lists are loaded separately, so either may be stale. An operation counts as open while either says so. */
function listedOnce(open: OperationView[], page: OperationView[]) {
  const roots = new Set(open.map(({ root }) => root));
  const others = page.filter(({ root }) => !roots.has(root));
  return {
    open: [...open, ...others.filter((it) => it.open)].sort((a, b) =>
      b.opened_at.localeCompare(a.opened_at),
    ),
    finished: others.filter((it) => !it.open),
  };
}

function entry(operation: OperationView, selected?: string, lastCommandFailed: string[] = []) {
  const { root, opened_at, usage, cost_usd } = operation;
  const { subject, to } = rootOf(operation);
  return (
    <Row key={root} href={link("operations", root)} current={root === selected}>
      <span class="title" dir="auto">
        {subject}
      </span>
      <Status of={operation} lastCommandFailed={lastCommandFailed} />
      <span class="facts">
        <span>{to}</span>
        <Origin of={operation} />
        <Age at={opened_at} />
        <Spent usage={usage} usd={cost_usd} />
      </span>
    </Row>
  );
}

function Hits({ text, chosen }: { text: string; chosen?: string }) {
  const [limit, setLimit] = useState(PAGE);
  const { data, error } = useCall("search", { text, limit }, when("message"));
  return (
    <Section title="Messages" count={data?.total}>
      <Problem text={error} />
      {data?.hits.map(({ message_id, root, thread_id, excerpt, from, kind, at, ...hit }) => (
        <Row
          key={message_id}
          href={link("operations", root, thread_id, message_id)}
          current={message_id === chosen}
        >
          <span class="excerpt" dir="auto">
            {excerpt}
          </span>
          <span class="facts">
            <span>
              {kind} from {from}
            </span>
            <Origin of={hit} />
            <Age at={at} />
          </span>
        </Row>
      ))}
      {data && data.total > data.hits.length && <ShowMore onClick={() => setLimit(limit + PAGE)} />}
    </Section>
  );
}
