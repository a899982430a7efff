import type { OperationView, ThreadStatus } from "@troupe/engine";
import {
  actionOf,
  addresseeWords,
  hasTranscripts,
  outcomeWords,
  rootOf,
} from "@troupe/engine/words";
import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import { Decision, offerOf } from "../../actions/decision.js";
import { awaitsReply, ReplyForm, unsentReplies } from "../../actions/reply.js";
import { Problem, Section } from "../../parts/basics.js";
import { StepGraph } from "../../parts/step-graph.js";
import { LastCommandFailed } from "../../parts/work.js";
import { useCall, when } from "../../state/live.js";
import { useHoldOnChange } from "../../state/pointer.js";
import { operationLink, REVIEW } from "../../state/route.js";
import { Review } from "../review/review.js";
import { OperationHeading } from "./heading.js";
import { Messages } from "./messages.js";
import { Timeline } from "./timeline.js";
import { Transcript } from "./transcript.js";

interface Chosen {
  /** A thread's id, or `REVIEW`. */
  selected: string;
  /** The message to scroll to. */
  message?: string;
  /** A link to go on with. */
  children?: ComponentChildren;
}

export function Operation({ root, ...chosen }: Chosen & { root: string }) {
  // Its place in the queue for the working copy changes with other operations too.
  const { data, error } = useCall("status", { thread: root }, when("operation", "heartbeat"));
  const operation = data?.operations[0];
  return (
    <>
      <Problem text={error} />
      {operation && <Loaded operation={operation} {...chosen} />}
    </>
  );
}

function Loaded({ operation, selected, message, children }: Chosen & { operation: OperationView }) {
  const { root, threads } = operation;
  const thread = threads.find(({ thread_id }) => thread_id === selected) ?? rootOf(operation);
  const isReview = selected === REVIEW;
  const place = useReplyPlace({ operation, thread }, isReview);
  const reply = place === "messages" && <ReplyForm operation={operation} />;
  const { data: failed, error } = useCall(
    "failedCalls",
    { thread: root },
    (change) =>
      (change.kind === "operation" && change.root === root) ||
      (change.kind === "heartbeat" && operation.open),
  );
  useHoldOnChange([offerOf(operation)]);
  return (
    <>
      <OperationHeading operation={operation}>
        <h1 dir="auto">{rootOf(operation).subject}</h1>
      </OperationHeading>
      <nav class="tabs" aria-label="Parts">
        <a href={operationLink(root, REVIEW)} aria-current={isReview || undefined}>
          Review
        </a>
        <a href={operationLink(root, root)} aria-current={!isReview || undefined}>
          Threads <span class="count">{threads.length}</span>
        </a>
        <span class="facts">
          {operation.change && operation.result === "succeeded" && outcomeWords(operation)}
          {failed?.last_command_failed && !operation.open && <LastCommandFailed />}
        </span>
        {children}
      </nav>
      <div class="body" key={isReview}>
        <Problem text={error && `Its failed tool calls could not be read. ${error}`} />
        {(operation.needs_person || place === "question") && (
          <div class="card padded needs">
            <Decision operation={operation} replies={place === "question"} />
          </div>
        )}
        {isReview ? (
          <Review operation={operation} failed={failed}>
            {reply}
          </Review>
        ) : (
          <>
            <Steps operation={operation} thread={thread} />
            <Timeline
              operation={operation}
              selected={thread.thread_id}
              failed={failed?.by_thread}
            />
            <Thread key={thread.thread_id} operation={operation} thread={thread} message={message}>
              {reply}
            </Thread>
          </>
        )}
      </div>
    </>
  );
}

interface Props {
  operation: OperationView;
  thread: ThreadStatus;
}

function Thread({ operation, thread, message, children }: Props & Omit<Chosen, "selected">) {
  return (
    <div class="thread">
      <Section title={`Messages with ${addresseeWords(thread)}`}>
        <div class="messages">
          {thread.activity.kind === "outage" && <Problem text={thread.activity.cause.msg} />}
          <Messages thread={thread} found={message} />
          {children}
        </div>
      </Section>
      {thread.session && hasTranscripts(operation) && (
        <Section title="Transcript">
          <Transcript key={thread.session} session={thread.session} root={operation.root} />
        </Section>
      )}
    </div>
  );
}

type Place = "question" | "messages" | undefined;

/** Where the reply form goes. While it holds text, no update moves or removes it. */
function useReplyPlace({ operation, thread }: Props, isReview: boolean): Place {
  const drafted = unsentReplies().includes(operation.root);
  const last = useRef<{ thread: string; place: Place }>(null);
  if (drafted && last.current?.thread === thread.thread_id && last.current.place)
    return last.current.place;
  // In a review, work that is under way offers steering instead of a reply.
  const isOffered = actionOf(thread, "reply") && !(isReview && actionOf(operation, "steer"));
  const continues = isOffered || (drafted && thread.parent === null);
  const place = awaitsReply(operation) ? "question" : continues ? "messages" : undefined;
  last.current = { thread: thread.thread_id, place };
  return place;
}

/** The steps of the nearest channel that has any, at or above the thread, from the operation's frozen declarations. */
function Steps({ operation: { root, threads }, thread }: Props) {
  const channels = useCall("channels", { thread: root }).data?.channels ?? [];
  let round: ThreadStatus | undefined = thread;
  while (round) {
    const { to, target, parent, thread_id: id }: ThreadStatus = round;
    const channel = channels.find(({ name, flow }) => name === to && flow !== "parallel");
    if (channel && target === "channel") {
      const members = threads.filter((member) => member.parent === id);
      const newest = members.filter((member) => member.round === members.at(-1)?.round);
      return <StepGraph channel={channel} members={newest} />;
    }
    round = threads.find(({ thread_id }) => thread_id === parent);
  }
  return null;
}
