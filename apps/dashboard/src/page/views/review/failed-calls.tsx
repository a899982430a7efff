import { Badge, Section } from "../../parts/basics.js";
import { CallFold } from "../../parts/fold.js";
import type { Output } from "../../state/client.js";
import { operationLink } from "../../state/route.js";

/** No check may have looked at what a persona tried by itself, so its failures are part of a review. */
export function FailedCalls({ root, failed }: { root: string; failed: Output<"failedCalls"> }) {
  const { calls, total } = failed;
  if (total === 0) return null;
  const note = total > calls.length && `The last ${calls.length}. The transcripts have them all.`;
  return (
    <Section title="Failed tool calls" count={total} note={note}>
      <div class="card folds bounded">
        {calls.map(({ call, output, passed_later, thread_id }) => (
          <CallFold
            key={call.session + call.id}
            call={call}
            output={output}
            mark={
              <>
                <a href={operationLink(root, thread_id)}>{call.persona}</a>
                {passed_later ? (
                  <Badge tone="quiet" label="failed, and passed later" />
                ) : (
                  <Badge tone="failed" label="failed" />
                )}
              </>
            }
          />
        ))}
      </div>
    </Section>
  );
}
