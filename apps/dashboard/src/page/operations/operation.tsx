import type { OperationView, ThreadStatus } from "@troupe/engine";
import { Decision, ReplyForm } from "../inbox/decision.js";
import { Withdraw } from "../inbox/withdraw.js";
import { Badge, Problem, Section } from "../parts/basics.js";
import { drafts } from "../state/drafts.js";
import { useCall, when } from "../state/live.js";
import { StepGraph } from "../team/step-graph.js";
import { Facts } from "./facts.js";
import { Messages } from "./messages.js";
import { needsPerson, rootOf, stateOfOperation } from "./states.js";
import { Timeline } from "./timeline.js";
import { Transcript } from "./transcript.js";

/** The operation that a thread belongs to, kept current. */
function useOperation(root: string) {
  const { data, error } = useCall(
    "status",
    { thread: root },
    // Its place in the line for the working copy changes with other operations.
    when("operation", "pulse"),
  );
  return { operation: data?.operations[0], error };
}

export function Operation({ root, selected = root }: { root: string; selected?: string }) {
  const { operation, error } = useOperation(root);
  if (!operation) return <Problem text={error} />;
  const top = rootOf(operation);
  const thread = operation.threads.find(({ thread_id }) => thread_id === selected) ?? top;
  return (
    <>
      <header class="heading">
        <div>
          <h1>{top.subject}</h1>
          <Facts operation={operation} />
        </div>
        <Badge {...stateOfOperation(operation)} />
        {operation.open && <Withdraw operation={operation} />}
      </header>
      <Problem text={error} />
      {needsPerson(operation) && (
        <div class="card padded needs">
          <Decision operation={operation} />
        </div>
      )}
      <Steps operation={operation} thread={thread} />
      <Timeline operation={operation} selected={thread.thread_id} />
      <Thread key={thread.thread_id} operation={operation} thread={thread} />
    </>
  );
}

interface Props {
  operation: OperationView;
  thread: ThreadStatus;
}

/** The steps of the nearest channel that has any, at or above the thread. */
function Steps({ operation: { threads }, thread }: Props) {
  const channels = useCall("list", {}).data?.channels ?? [];
  let round: ThreadStatus | undefined = thread;
  while (round) {
    const { to, parent, thread_id: id }: ThreadStatus = round;
    const channel = channels.find(({ name, flow }) => name === to && flow !== "parallel");
    if (channel) {
      const members = threads.filter((member) => member.parent === id);
      const newest = members.filter((member) => member.round === members.at(-1)?.round);
      return <StepGraph channel={channel} members={newest} />;
    }
    round = threads.find(({ thread_id }) => thread_id === parent);
  }
  return null;
}

function Thread({ operation, thread }: Props) {
  const { activity, session, parent, state } = thread;
  const drafted = `reply:${operation.root}` in drafts.use();
  const offersReply = parent === null && !operation.needs_decision;
  return (
    <div class="thread">
      <Section title={`Messages with ${thread.to}`}>
        {activity.kind === "outage" && <Problem text={activity.cause.msg} />}
        <Messages thread={thread} />
        {offersReply && (state !== "withdrawn" || drafted) && <ReplyForm operation={operation} />}
      </Section>
      {session && (
        <Section title="Transcript">
          <Transcript key={session} session={session} root={operation.root} />
        </Section>
      )}
    </div>
  );
}
