import type { OperationView } from "@troupe/engine";
import { useEffect, useState } from "preact/hooks";
import { Facts } from "../operations/facts.js";
import { needsPerson, rootOf, stateOfOperation } from "../operations/states.js";
import { Age, count } from "../parts/amounts.js";
import { Badge, Empty, Row, Section } from "../parts/basics.js";
import { drafts } from "../state/drafts.js";
import { useCall } from "../state/live.js";
import { link } from "../state/route.js";
import { Decision } from "./decision.js";
import { Withdraw } from "./withdraw.js";

/** An operation stays here while a reply to it is unsent, even if somebody else has settled it. */
export function InboxView({ open }: { open: OperationView[] }) {
  const drafted = Object.keys(drafts.use()).flatMap((key) => key.match(/^reply:(.+)/)?.[1] ?? []);
  const wanted = [...new Set([...open.filter(needsPerson).map(({ root }) => root), ...drafted])];
  const roots = useSteadyOrder(wanted);
  const running = open.filter((operation) => !needsPerson(operation));
  return (
    <div class="page narrow">
      <Section title="Needs you" count={roots.length}>
        {roots.map((root) => (
          <Item key={root} root={root} drafted={drafted.includes(root)} />
        ))}
        {roots.length === 0 && (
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
                <span class="title">{rootOf(operation).subject}</span>
                <Badge {...stateOfOperation(operation)} />
                <Age at={operation.opened_at} />
              </Row>
            ))}
          </div>
        </Section>
      )}
    </div>
  );
}

/** Newcomers go last, so that no card moves from under a person who is typing. */
function useSteadyOrder(wanted: string[]): string[] {
  const [seen, setSeen] = useState(wanted);
  const all = [...new Set([...seen, ...wanted])];
  useEffect(() => {
    if (all.length > seen.length) setSeen(all);
  });
  return all.filter((root) => wanted.includes(root));
}

function Item({ root, drafted }: { root: string; drafted: boolean }) {
  const operation = useCall(
    "status",
    { thread: root },
    (change) => change.kind === "pulse" || (change.kind === "operation" && change.root === root),
  ).data?.operations[0];
  if (!operation) return null;
  const { subject } = rootOf(operation);
  return (
    <article class="card padded" aria-label={subject}>
      <header class="heading">
        <div>
          <h3>
            <a data-row href={link("operations", root)}>
              {subject}
            </a>
          </h3>
          <Facts operation={operation} />
        </div>
        <Badge {...stateOfOperation(operation)} />
        {operation.open && <Withdraw operation={operation} />}
      </header>
      <Decision operation={operation} replies={drafted || operation.needs_decision} />
    </article>
  );
}
