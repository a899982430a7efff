import { count, oneLine } from "@troupe/core";
import type { OperationView } from "@troupe/engine";
import { outcomeWords, rootOf, withoutCommands } from "@troupe/engine/words";
import { useState } from "preact/hooks";
import { Badge, Empty, PAGE, Problem, Row, Section, ShowMore } from "../parts/basics.js";
import { Origin, Spent, statusOfOperation } from "../parts/labels.js";
import { Age } from "../parts/times.js";
import { ChangeSize, Checked, Status, useLastCommandFailed } from "../parts/work.js";
import type { Output } from "../state/client.js";
import { type Live, useCall, when } from "../state/live.js";
import { link, REVIEW } from "../state/route.js";
import { RunProgress } from "./board/run.js";
import { Operation } from "./operations/operation.js";

type Report = Output<"report">;
type Group = keyof Report["groups"];

const GROUPS: Record<Group, string> = {
  needs_you: "Needs you",
  failed: "Failed",
  to_land: "Ready to land",
  running: "Running",
  done: "Done",
  withdrawn: "Withdrawn",
};
const TO_SETTLE: Group[] = ["needs_you", "failed", "to_land"];
const WEEK = 168;
const PERIODS = { 12: "12 hours", 24: "24 hours", 72: "3 days", [WEEK]: "7 days" };
const LONGEST_LINE = 300;

const groupsOf = ({ groups }: Report) =>
  Object.entries(GROUPS).map(([name, title]) => ({ name, title, ...groups[name as Group] }));

/** The whole report, or its list beside the operation that was chosen from it. */
export function ReportView({ path, instances }: { path: string[]; instances: number }) {
  const [root, selected = REVIEW, message] = path;
  const [hours, setHours] = useState(12);
  const [limit, setLimit] = useState(PAGE);
  const sinceMs = hours * 3_600_000;
  const { data, error } = useCall("report", { sinceMs, limit }, when("operation", "heartbeat"));
  const groups = data ? groupsOf(data).filter(({ total }) => total > 0) : [];
  const lastCommandFailed = useLastCommandFailed(groups.flatMap(({ operations }) => operations));
  const lists = groups.map(({ name, title, total, operations }) => (
    <Section key={name} title={title} count={total}>
      <div class={root ? undefined : "card entries"}>
        {operations.map((it) => (
          <Entry key={it.root} operation={it} chosen={root} lastCommandFailed={lastCommandFailed} />
        ))}
      </div>
      {total > operations.length && <ShowMore onClick={() => setLimit(limit + PAGE)} />}
    </Section>
  ));

  if (root) {
    const next = data && nextToSettle(data, root);
    return (
      <div class="split chosen">
        <aside aria-label="Report">
          <Problem text={error} />
          {lists}
        </aside>
        <div class="detail" key={root} tabIndex={-1}>
          <Operation root={root} selected={selected} message={message}>
            {next && (
              <a class="next" rel="next" title="Key: ]" href={link("report", next.root)}>
                Next to settle →
              </a>
            )}
          </Operation>
        </div>
      </div>
    );
  }
  return (
    <div class="page">
      <header class="heading">
        <h1>The last {PERIODS[hours as keyof typeof PERIODS]}</h1>
        <select
          aria-label="Period"
          value={hours}
          onChange={({ currentTarget }) => setHours(Number(currentTarget.value))}
        >
          {Object.entries(PERIODS).map(([value, title]) => (
            <option key={value} value={value}>
              {title}
            </option>
          ))}
        </select>
      </header>
      <Problem text={error} />
      {data && <Totals report={data} instances={instances} />}
      {data && (
        <EarlierToLand
          key={data.groups.to_land.total}
          sinceMs={sinceMs}
          onShow={() => setHours(WEEK)}
        />
      )}
      {lists}
      {data && groups.length === 0 && (
        <Empty title="No work in this time">
          Press <kbd>n</kbd> to give the team work, or <a href={link("board")}>start a run</a>.
        </Empty>
      )}
      {data && <DeniedHosts hosts={data.denied_hosts} />}
    </div>
  );
}

/** The next operation that waits for the reader after `root`, or the first one once `root` is settled. */
function nextToSettle({ groups }: Report, root: string): OperationView | undefined {
  const all = TO_SETTLE.flatMap((name) => groups[name].operations);
  const next = all[all.findIndex((it) => it.root === root) + 1] ?? all[0];
  return next?.root === root ? undefined : next;
}

function Totals({ report, instances }: { report: Report; instances: number }) {
  const { usage, run } = report;
  const counted = groupsOf(report).filter(({ name }) => name !== "withdrawn");
  return (
    <div class="card totals">
      <dl>
        {counted.map(({ name, title, total }) => (
          <div key={name} class={total > 0 ? name : "none"}>
            <dt class="label">{title}</dt>
            <dd>{total}</dd>
          </div>
        ))}
        <div class="spent">
          <dt class="label">Spent</dt>
          <dd>
            <Spent usage={usage} usd={usage.cost_usd} />
          </dd>
        </div>
      </dl>
      {run && (
        <Row href={link("board")}>
          <RunProgress run={run} />
        </Row>
      )}
      {instances > 0 && (
        <Row href={link("inbox")}>
          <Badge
            tone="attention"
            label={`${count(instances, "workflow instance")} waiting for you`}
          />
        </Row>
      )}
    </div>
  );
}

/** Work that ended early in the evening is outside the report's usual period by morning, but still waits to land. */
function EarlierToLand({ sinceMs, onShow }: { sinceMs: number; onShow(): void }) {
  const earlier: Live<string[]> = useCall(
    "earlierToLand",
    { sinceMs },
    ({ kind, root = "" }) => kind === "operation" && Boolean(earlier.data?.includes(root)),
  );
  const total = earlier.data?.length ?? 0;
  if (total === 0) return <Problem text={earlier.error} />;
  return (
    <div class="caution buttons">
      <span>
        {count(total, "earlier change")} {total === 1 ? "is" : "are"} ready to land.
      </span>
      <button type="button" onClick={onShow}>
        Show {PERIODS[WEEK]}
      </button>
    </div>
  );
}

interface EntryProps {
  operation: OperationView;
  chosen: string | undefined;
  lastCommandFailed: string[];
}

function Entry({ operation, chosen, lastCommandFailed }: EntryProps) {
  const { root, opened_at, usage, cost_usd, change } = operation;
  const status = statusOfOperation(operation);
  const why = operation.reasons.map(({ msg }) => msg).join(" ");
  const outcome = oneLine(why || outcomeWords(operation, withoutCommands), LONGEST_LINE);
  return (
    <Row href={link("report", root)} current={root === chosen}>
      <span class="title" dir="auto">
        {rootOf(operation).subject}
      </span>
      <Status of={operation} lastCommandFailed={lastCommandFailed} />
      {!chosen && outcome !== status.label && (
        <span class="said-last" dir="auto">
          {outcome}
        </span>
      )}
      <span class="facts">
        <Origin of={operation} />
        {change && <ChangeSize files={change.files} />}
        {!chosen && <Checked operation={operation} />}
        <Spent usage={usage} usd={cost_usd} />
        {!chosen && <Age at={opened_at} />}
      </span>
    </Row>
  );
}

function DeniedHosts({ hosts }: { hosts: Report["denied_hosts"] }) {
  if (hosts.length === 0) return null;
  const note = "To allow one, add it to sandbox.network in nxs.yaml.";
  return (
    <Section title="Hosts that the sandbox denied" count={hosts.length} note={note}>
      <div class="card lines">
        {hosts.map(({ host, thread_ids }) => (
          <p key={host} class="row facts">
            <code>{host}</code>
            {thread_ids.map((id) => (
              <a key={id} href={link("report", id)}>
                {id}
              </a>
            ))}
          </p>
        ))}
      </div>
    </Section>
  );
}
