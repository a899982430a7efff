import type { MessageView, OrderView, ThreadStatus } from "@troupe/engine";
import { isChannelName } from "@troupe/engine/words";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Badge, Problem, Verbatim } from "../../parts/basics.js";
import { Origin } from "../../parts/labels.js";
import { Markdown } from "../../parts/markdown.js";
import { Time } from "../../parts/times.js";
import { useCall } from "../../state/live.js";

/** `found` is the message that a search has led to. */
export function Messages({ thread, found }: { thread: ThreadStatus; found?: string }) {
  const { thread_id: id, root, target } = thread;
  const { data, error } = useCall(
    "thread",
    { id },
    // An order changes without an event, so each heartbeat reloads too.
    (change) =>
      change.kind === "heartbeat" || (change.kind !== "transcript" && change.root === root),
  );
  return (
    <>
      <Problem text={error} />
      {data?.messages.map((message) => (
        <Message
          key={message.id}
          message={message}
          verbatim={target === "command"}
          isFound={message.id === found}
        />
      ))}
      {data?.orders?.map((order) => (
        <Order key={order.id} order={order} />
      ))}
    </>
  );
}

const SETTLING_MS = 1_000;

interface MessageProps {
  message: MessageView;
  verbatim: boolean;
  isFound: boolean;
}

/** A channel's request to a member repeats earlier threads, so it starts folded. A command and its output are no Markdown. */
function Message({ message, verbatim, isFound }: MessageProps) {
  const { from, kind, at, body, substituted } = message;
  const byChannel = isChannelName(from);
  const [folded, setFolded] = useState(byChannel && kind === "request" && !verbatim);
  const card = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const element = card.current;
    if (!isFound || !element) return undefined;
    // The graph and the transcript may arrive after it, and change the height of its pane.
    const resized = new ResizeObserver(() => element.scrollIntoView({ block: "nearest" }));
    element.scrollIntoView();
    resized.observe(element.parentElement ?? element);
    const timer = setTimeout(() => resized.disconnect(), SETTLING_MS);
    return () => {
      clearTimeout(timer);
      resized.disconnect();
    };
  }, [isFound]);
  return (
    <article ref={card} class={`message card ${kind}`} aria-current={isFound || undefined}>
      <header>
        <b>{byChannel ? "the channel" : from}</b>
        <span class="kind">{substituted ? `${kind}, written by Troupe` : kind}</span>
        <Origin of={message} />
        <Time at={at} />
      </header>
      {folded && !isFound ? (
        <div class="buttons">
          <span class="gist" dir="auto">
            {body.split("\n", 1)}
          </span>
          <button type="button" onClick={() => setFolded(false)}>
            Show all
          </button>
        </div>
      ) : verbatim ? (
        <Verbatim text={body} />
      ) : (
        <Markdown text={body} />
      )}
    </article>
  );
}

/** A command that the machine which runs the chat has refused, or not yet carried out. */
function Order({ order }: { order: OrderView }) {
  const { from, kind, at, body, refusal } = order;
  return (
    <article class="message card">
      <header>
        <b>{from}</b>
        <span class="kind">{kind}</span>
        <Origin of={order} />
        {!refusal && <Badge tone="waiting" label="waiting for the machine that runs the chat" />}
        <Time at={at} />
      </header>
      {body !== null && <Markdown text={body} />}
      <Problem text={refusal ? `Refused: ${refusal.msg}` : undefined} />
    </article>
  );
}
