import { count } from "@troupe/core";
import type { OperationView } from "@troupe/engine";
import { rootOf } from "@troupe/engine/words";
import { useRef } from "preact/hooks";
import { Decision, offerOf } from "../../actions/decision.js";
import { awaitsReply, UnsentReply, unsentReplies } from "../../actions/reply.js";
import { Badge, Empty, Problem, Row, Section } from "../../parts/basics.js";
import { Act } from "../../parts/forms.js";
import { Origin, statusOfOperation } from "../../parts/labels.js";
import { Age } from "../../parts/times.js";
import { ChangeSize, Checked } from "../../parts/work.js";
import { useAction } from "../../state/action.js";
import { ask } from "../../state/client.js";
import { useLive, when } from "../../state/live.js";
import { useHoldOnChange } from "../../state/pointer.js";
import { link, REVIEW } from "../../state/route.js";
import { OperationHeading } from "../operations/heading.js";
import { type Instance, InstanceCard } from "./instance.js";

export interface Waiting {
  open: OperationView[];
  failures: OperationView[];
  instances: Instance[];
}

/** The ids of all that waits for the reader, in the inbox's order. */
export const idsOf = ({ open, failures, instances }: Waiting) => [
  ...new Set([
    ...open.filter(({ needs_person }) => needs_person).map(({ root }) => root),
    ...instances.map(({ workflow }) => workflow.id),
    ...failures.map(({ root }) => root),
  ]),
];

/** An operation stays here while a reply to it is unsent, even if somebody else has answered it. */
export function InboxView(waiting: Waiting) {
  const { open, failures, instances } = waiting;
  const drafted = unsentReplies();
  const ids = useSteadyOrder([...idsOf(waiting), ...drafted]);
  useHoldOnChange(ids);
  const running = open.filter((operation) => !operation.needs_person);
  return (
    <div class="page narrow">
      <Section title="Needs you" count={ids.length}>
        {ids.map((id) => {
          const instance = instances.find(({ workflow }) => workflow.id === id);
          if (instance) return <InstanceCard key={id} instance={instance} />;
          const failure = failures.find(({ root }) => root === id);
          const known = open.find(({ root }) => root === id) ?? failure;
          const flags = { drafted: drafted.includes(id), hasFailed: failure !== undefined };
          return <Card key={id} root={id} known={known} {...flags} />;
        })}
        {ids.length === 0 && (
          <Empty title="Nothing needs you">
            {running.length > 0 && `${count(running.length, "operation")} under way. `}
            Press <kbd>n</kbd> to give the team work.
          </Empty>
        )}
      </Section>
      {running.length > 0 && (
        <Section title="Under way" count={running.length}>
          <div class="card lines">
            {running.map((operation) => (
              <Row key={operation.root} href={link("operations", operation.root)}>
                <span class="title" dir="auto">
                  {rootOf(operation).subject}
                </span>
                <Origin of={operation} />
                <Badge {...statusOfOperation(operation)} />
                <Age at={operation.opened_at} />
              </Row>
            ))}
          </div>
        </Section>
      )}
    </div>
  );
}

/** New cards go last, so that a card does not move while a person types in it or aims at it. */
function useSteadyOrder(wanted: string[]): string[] {
  const shown = useRef<string[]>([]);
  shown.current = [...new Set([...shown.current.filter((id) => wanted.includes(id)), ...wanted])];
  return shown.current;
}

interface CardProps {
  root: string;
  /** Undefined for one that is here only for its unsent reply. */
  known: OperationView | undefined;
  drafted: boolean;
  hasFailed: boolean;
}

function Card({ root, known, drafted, hasFailed }: CardProps) {
  const { data, error } = useLive(
    `${known === undefined}`,
    async () => (known ? undefined : (await ask("status", { thread: root })).operations[0]),
    when("operation"),
  );
  const last = useRef(known);
  last.current = known ?? data ?? last.current;
  const operation = last.current;
  useHoldOnChange(operation ? [offerOf(operation)] : []);
  if (!operation) {
    if (!error) return null;
    return (
      <article class="card padded" aria-label={root} tabIndex={-1}>
        <Problem text={error} />
        <UnsentReply thread={root} />
      </article>
    );
  }
  const { subject } = rootOf(operation);
  const review = link("operations", root, REVIEW);
  return (
    <article
      class={hasFailed ? "card padded ended" : "card padded"}
      aria-label={subject}
      tabIndex={-1}
    >
      <OperationHeading operation={operation}>
        <h3 dir="auto">
          <a data-row data-entry={link("operations", root)} href={review}>
            {subject}
          </a>
        </h3>
      </OperationHeading>
      <Decision operation={operation} replies={drafted || awaitsReply(operation)} />
      {(hasFailed || operation.change) && (
        <div class="facts">
          <a href={review}>Review</a>
          {operation.change && <ChangeSize files={operation.change.files} />}
          <Checked operation={operation} />
          {hasFailed && <Dismiss thread={root} />}
        </div>
      )}
    </article>
  );
}

function Dismiss({ thread }: { thread: string }) {
  const { run, busy, error } = useAction();
  const dismiss = () =>
    run(async () => {
      await ask("dismiss", { thread });
      return { text: "Dismissed. The report and Operations still have it." };
    });
  return (
    <>
      <Problem text={error} />
      <Act busy={busy} onPress={dismiss}>
        Dismiss
      </Act>
    </>
  );
}
