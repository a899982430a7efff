import type { ScheduleTime, ScheduleView } from "@troupe/engine";
import { withoutCommands } from "@troupe/engine/words";
import { Empty, Problem, Section } from "../parts/basics.js";
import { Markdown } from "../parts/markdown.js";
import { Time } from "../parts/times.js";
import { Status, useLastCommandFailed } from "../parts/work.js";
import { useCall, when } from "../state/live.js";
import { link, REVIEW } from "../state/route.js";

export function SchedulesView() {
  const { data, error } = useCall("schedules", {}, when("operation", "heartbeat"));
  const { schedules = [], warnings = [] } = data ?? {};
  return (
    <div class="page narrow">
      <Problem text={error} />
      {warnings.map(({ msg }) => (
        <div key={msg} class="caution">
          <Markdown text={msg} />
        </div>
      ))}
      {data && schedules.length === 0 && (
        <Empty title="Nothing is scheduled">
          Declare <code>schedules</code> in <code>nxs.yaml</code>.
        </Empty>
      )}
      {schedules.length > 0 && (
        <Section title="Schedules" count={schedules.length}>
          {schedules.map((schedule) => (
            <Schedule key={schedule.name} {...schedule} />
          ))}
        </Section>
      )}
    </div>
  );
}

function Schedule({ name, to, cron, timezone, next_at, last, held }: ScheduleView) {
  const time = (at: string) => {
    const style = { dateStyle: "medium", timeStyle: "short", hourCycle: "h23" } as const;
    return (
      <Time at={at} label={new Date(at).toLocaleString([], { ...style, timeZone: timezone })} />
    );
  };
  return (
    <article class="card padded" aria-label={name}>
      <header class="heading">
        <h3>
          {name} <span class="dim">→ {to}</span>
        </h3>
        <span class="dim">
          <code>{cron}</code> in {timezone}
        </span>
      </header>
      <dl class="pairs">
        <dt>Next</dt>
        <dd>{next_at ? time(next_at) : "never"}</dd>
        <dt>Last</dt>
        <dd class="buttons">
          {last ? time(last.at) : "not yet"}
          {last && <Outcome {...last} />}
        </dd>
      </dl>
      <Problem
        text={held ? `It has not been able to fire. ${withoutCommands(held.cause.msg)}` : undefined}
      />
    </article>
  );
}

function Outcome({ outcome, thread_id, machine }: ScheduleTime) {
  if (!thread_id) return <span>left to {machine ?? "another machine"}</span>;
  return (
    <>
      <a data-row href={link("operations", thread_id, REVIEW)}>
        {outcome === "fired" ? "opened an operation" : "skipped: the one before was still open"}
      </a>
      <OperationStatus thread={thread_id} />
    </>
  );
}

function OperationStatus({ thread }: { thread: string }) {
  const { data } = useCall("status", { thread }, (change) => change.root === thread);
  const operation = data?.operations[0];
  const lastCommandFailed = useLastCommandFailed(data?.operations ?? []);
  return operation ? <Status of={operation} lastCommandFailed={lastCommandFailed} /> : null;
}
