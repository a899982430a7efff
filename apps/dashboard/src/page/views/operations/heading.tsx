import type { OperationView } from "@troupe/engine";
import { actionOf, rootOf } from "@troupe/engine/words";
import type { ComponentChildren } from "preact";
import { Discard, Land } from "../../actions/branch.js";
import { Steer } from "../../actions/steer.js";
import { Withdraw } from "../../actions/withdraw.js";
import { Badge } from "../../parts/basics.js";
import { Origin, Spent, statusOfOperation } from "../../parts/labels.js";
import { Age } from "../../parts/times.js";
import { link, operationLink } from "../../state/route.js";

interface Props {
  operation: OperationView;
  /** The title. */
  children: ComponentChildren;
}

export function OperationHeading({ operation, children }: Props) {
  const { root, change, reasons } = operation;
  const land = actionOf(operation, "land");
  return (
    <header class="heading">
      <div>
        {children}
        <Facts operation={operation} />
        {reasons.map(({ thread, code, msg }) => (
          <p key={thread + code} class="reason">
            <a href={operationLink(root, thread)}>{msg}</a>
          </p>
        ))}
      </div>
      <div class="buttons">
        {change && land && <Land operation={operation} change={change} accept={land.accept} />}
        {change && actionOf(operation, "discard") && (
          <Discard operation={operation} change={change} />
        )}
        <Steer operation={operation} />
        {actionOf(operation, "withdraw") && <Withdraw operation={operation} />}
      </div>
    </header>
  );
}

const itemLink = (id: string) => (
  <a key={id} href={link("board", id.trim())} title={id}>
    board item{" "}
  </a>
);

function Facts({ operation }: { operation: OperationView }) {
  const { root, opened_at, usage, cost_usd, holds_working_tree, working_tree_queue } = operation;
  const { opener, to, refs } = rootOf(operation);
  return (
    <p class="facts">
      <Badge {...statusOfOperation(operation)} />
      <span>
        {opener} → {to}
      </span>
      <Origin of={operation} />
      <Age at={opened_at} />
      <Spent usage={usage} usd={cost_usd} />
      {holds_working_tree && <span>holds the working copy</span>}
      {working_tree_queue && (
        <a href={operationLink(working_tree_queue.holder)}>behind {working_tree_queue.holder}</a>
      )}
      {Object.entries(refs).map(([name, value]) => (
        <span key={name}>
          {name === "nxf_ids" ? value.split(",").map(itemLink) : `${name}: ${value}`}
        </span>
      ))}
      <span class="id">{root}</span>
    </p>
  );
}
