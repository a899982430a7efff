import { count, formatDuration } from "@troupe/core";
import type { OperationView, ThreadStatus } from "@troupe/engine";
import { addresseeWords, ownSubject, placeInRound } from "@troupe/engine/words";
import { Badge, Row } from "../../parts/basics.js";
import { statusOfThread } from "../../parts/labels.js";
import { clock, timeOfDay } from "../../parts/times.js";
import { operationLink } from "../../state/route.js";

const lasted = (ms: number) => (ms < 10_000 ? `${(ms / 1000).toFixed(1)}s` : formatDuration(ms));

interface Props {
  operation: OperationView;
  selected: string;
  /** By thread, how many of its tool calls failed. */
  failed?: Record<string, number>;
}

/** The operation's threads as a tree, each with a bar from its request to its last answer. */
export function Timeline({ operation, selected, failed = {} }: Props) {
  const now = clock.value;
  const start = Date.parse(operation.opened_at);
  const endOf = ({ state, since }: ThreadStatus) =>
    state === "open" ? Math.max(now, Date.parse(since)) : Date.parse(since);
  const span = Math.max(1, ...operation.threads.map((thread) => endOf(thread) - start));
  const percent = (ms: number) => `${(100 * ms) / span}%`;

  return (
    <section class="timeline card" aria-label="Threads">
      <div class="row head label">
        <span>Thread</span>
        <span>State</span>
        <span class="axis">
          <span>{timeOfDay(operation.opened_at)}</span>
          <span>+{lasted(span)}</span>
        </span>
        <span class="right">Time</span>
      </div>
      {inTreeOrder(operation.threads, null).map((thread) => {
        const { thread_id: id, depth } = thread;
        const status = statusOfThread(thread, operation);
        const opened = Date.parse(thread.opened_at);
        const length = endOf(thread) - opened;
        return (
          <Row key={id} href={operationLink(operation.root, id)} current={id === selected}>
            <span class="who" style={{ "--depth": depth - (operation.threads[0]?.depth ?? 0) }}>
              <b>{addresseeWords(thread)}</b>{" "}
              {failed[id] && <span class="minus">{count(failed[id], "failed call")} </span>}
              <span class="dim">{noteOn(thread)}</span>
            </span>
            <Badge {...status} />
            <span class="track">
              <span
                class={`bar ${status.tone} ${thread.target}`}
                style={{ left: percent(opened - start), width: percent(length) }}
              />
            </span>
            <span class="right dim">{lasted(length)}</span>
          </Row>
        );
      })}
    </section>
  );
}

function noteOn(thread: ThreadStatus): string {
  const { border } = thread;
  return [
    ...placeInRound(thread),
    border && `${border.workspace}: ${border.state}`,
    ownSubject(thread),
  ]
    .filter(Boolean)
    .join(", ");
}

function inTreeOrder(threads: ThreadStatus[], parent: string | null): ThreadStatus[] {
  return threads
    .filter((thread) => thread.parent === parent)
    .flatMap((thread) => [thread, ...inTreeOrder(threads, thread.thread_id)]);
}
