import type { ThreadStatus } from "@troupe/engine";
import { Markdown } from "../markdown/markdown.js";
import { Time } from "../parts/amounts.js";
import { Problem } from "../parts/basics.js";
import { useCall } from "../state/live.js";

export function Messages({ thread: { thread_id: id, root } }: { thread: ThreadStatus }) {
  const { data, error } = useCall(
    "thread",
    { id },
    (change) => change.kind === "message" && change.root === root,
  );
  return (
    <>
      <Problem text={error} />
      {data?.messages.map(({ id, from, kind, at, body, substituted }) => (
        <article key={id} class={`message card ${kind}`}>
          <header>
            <b>{from}</b>
            <span class="kind">{substituted ? `${kind}, written by Troupe` : kind}</span>
            <Time at={at} />
          </header>
          <Markdown text={body} />
        </article>
      ))}
    </>
  );
}
