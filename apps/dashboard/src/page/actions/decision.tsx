import type { OperationView } from "@troupe/engine";
import {
  actionOf,
  isBarred,
  passesWords,
  questionWords,
  rootOf,
  withoutCommands,
} from "@troupe/engine/words";
import { CommandOutput } from "../parts/long-text.js";
import { Markdown } from "../parts/markdown.js";
import { Approval } from "./approval.js";
import { ReplyForm } from "./reply.js";
import { Resume } from "./resume.js";

const BARRED =
  "It came from a machine that was not trusted, so it will not start here. Withdraw it.";
const NO_KEY = "The host has no model key. Resuming gives it the one that `nxs ui` started with.";

interface Props {
  operation: OperationView;
  /** Whether to show the reply form. An unsent reply keeps it there after the question is gone. */
  replies: boolean;
}

/** What an operation asks of a person, and the ways to answer. */
export function Decision({ operation, replies }: Props) {
  const { activity } = rootOf(operation);
  const asks = activity.kind === "needs_decision";
  return (
    <>
      <Obstacle operation={operation} />
      {operation.approvals.map((it) => (
        <Approval key={it.approval} {...it} />
      ))}
      {passesWords(activity) && <p class="caution">{passesWords(activity)}</p>}
      {asks && <Question operation={operation} />}
      {replies && <ReplyForm operation={operation} />}
    </>
  );
}

/** If a round has stopped at a command, the question is that command's output, which is not Markdown. */
function Question({ operation }: { operation: OperationView }) {
  const last = operation.threads.at(-1);
  const text = questionWords(operation, withoutCommands);
  if (last?.target === "command" && last.needs_rework) return <CommandOutput text={text} />;
  return <Markdown text={text} />;
}

/** A key that changes whenever the operation's buttons change their meaning, or may have moved. */
export function offerOf(operation: OperationView): string {
  const { root, actions, approvals, cause, change, reasons } = operation;
  const ids = approvals.map(({ approval }) => approval);
  const commit = actionOf(operation, "land") && change?.commit;
  return JSON.stringify([root, actions, rootOf(operation).actions, ids, cause, commit, reasons]);
}

/** Why the operation is stuck, with Resume if the engine offers it. */
function Obstacle({ operation }: { operation: OperationView }) {
  const { cause } = operation;
  if (isBarred(operation)) return <Markdown text={BARRED} />;
  const resume = actionOf(operation, "resume");
  if (!cause && !resume) return null;
  return (
    <>
      <Markdown text={cause ? withoutCommands(cause.msg) : NO_KEY} />
      {resume && <Resume thread={operation.root} overBudget={resume.needs === "a_budget"} />}
    </>
  );
}
