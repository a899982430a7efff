import type { OperationView, Reason } from "@troupe/engine";
import { rootOf, withoutCommands } from "@troupe/engine/words";
import type { ComponentChildren } from "preact";
import { Problem, Section } from "../../parts/basics.js";
import { Diff } from "../../parts/diff.js";
import { Clamped, CommandOutput } from "../../parts/long-text.js";
import { Markdown } from "../../parts/markdown.js";
import { ChangeSize } from "../../parts/work.js";
import type { Output } from "../../state/client.js";
import { useCall } from "../../state/live.js";
import { Checks } from "./checks.js";
import { FailedCalls } from "./failed-calls.js";

/** Only this many verdicts are shown here. The heading links to every reason. */
const VERDICTS_SHOWN = 3;

interface Props {
  operation: OperationView;
  failed: Output<"failedCalls"> | undefined;
  /** The reply form, which stands under the answer. */
  children: ComponentChildren;
}

/** What an operation has said, checked and changed. */
export function Review({ operation, failed, children }: Props) {
  return (
    <>
      <Exchange operation={operation}>{children}</Exchange>
      <Checks operation={operation} />
      {failed && <FailedCalls root={operation.root} failed={failed} />}
      <Changes operation={operation} />
    </>
  );
}

/** The request, and the answer if it is the last message. A question is shown with its decision. */
function Exchange({ operation, children }: Omit<Props, "failed">) {
  const { root } = operation;
  const { data, error } = useCall(
    "thread",
    { id: root },
    (change) => change.kind === "message" && change.root === root,
  );
  const [request] = data?.messages ?? [];
  const last = data?.messages.at(-1);
  const hasMore = request && request.body.trim() !== rootOf(operation).subject;
  return (
    <>
      <Problem text={error} />
      <div class="exchange card">
        {hasMore && (
          <Section title="Request">
            <Clamped>
              <Markdown text={request.body} />
            </Clamped>
          </Section>
        )}
        {last?.kind === "answer" && (
          <Section title="Answer">
            <Clamped>
              <Markdown text={last.body} />
            </Clamped>
          </Section>
        )}
        {operation.reasons
          .filter(({ thread }) => thread !== root)
          .slice(0, VERDICTS_SHOWN)
          .map((reason) => (
            <Verdict key={reason.thread + reason.code} {...reason} />
          ))}
        {children}
      </div>
    </>
  );
}

/** What the thread that did not pass said last. */
function Verdict({ thread, step }: Reason) {
  const { data, error } = useCall("thread", { id: thread });
  const said = data?.messages.findLast(({ kind }) => kind === "answer" || kind === "escalation");
  if (!data || !said) return <Problem text={error} />;
  return (
    <Section title={`Why ${step} did not pass`}>
      {data.target === "command" ? (
        <div class="messages">
          <CommandOutput text={data.to === "land" ? withoutCommands(said.body) : said.body} />
        </div>
      ) : (
        <Clamped>
          <Markdown text={said.body} />
        </Clamped>
      )}
    </Section>
  );
}

function Changes({ operation: { root, open } }: { operation: OperationView }) {
  const { data, error } = useCall(
    "changes",
    { thread: root },
    // In the working copy, files change with no event.
    (change) =>
      change.kind === "operation" ? change.root === root : open && change.kind === "heartbeat",
  );
  if (!data) return <Problem text={error} />;
  const { files, diff, change, complete } = data;
  const note = (
    <>
      <ChangeSize files={files} /> {!change && files.length > 0 && "in the working copy"}
    </>
  );
  return (
    <Section title="Changes" note={note}>
      <Problem text={error} />
      {!complete && (
        <p class="caution">
          This is not the whole change: it is too large, or some of it could not be compared.{" "}
          {change && <code>nxc diff --thread {root}</code>}
        </p>
      )}
      {files.length > 0 && <Diff text={diff} listed={files} />}
      {files.length === 0 && complete && <p class="dim">No file has changed.</p>}
    </Section>
  );
}
