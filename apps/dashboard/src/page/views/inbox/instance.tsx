import { useState } from "preact/hooks";
import { Move } from "../../actions/move.js";
import { Badge, Problem } from "../../parts/basics.js";
import { Markdown } from "../../parts/markdown.js";
import { Age } from "../../parts/times.js";
import { ask, type Output } from "../../state/client.js";
import { useLive, when } from "../../state/live.js";
import { useHoldOnChange } from "../../state/pointer.js";

export type Instance = Output<"instances">["instances"][number];

/** A workflow instance that waits for a person, with every move that it offers. */
export function InstanceCard({ instance }: { instance: Instance }) {
  const { workflow, result, guidance, links, updated_at } = instance;
  const { id, definitionId, state, version } = workflow;
  useHoldOnChange([`${version}`]);
  const refs = [guidance, ...links.map((link) => link.guidance)].flatMap(({ refs }) => refs);
  return (
    <article class="card padded" aria-label={`${definitionId}: ${state}`} tabIndex={-1} data-row>
      <header>
        <h3>
          {definitionId} <span class="dim">in the state {state}</span>
        </h3>
        <p class="facts">
          {result.halted ? (
            <Badge tone="failed" label="has halted" />
          ) : (
            <Badge tone="attention" label="waits for a person" />
          )}
          <span>workflow</span>
          <Age at={updated_at} />
          <span class="id">{id}</span>
        </p>
      </header>
      <Problem text={result.halted?.message} />
      {guidance.goal && <Markdown text={guidance.goal} />}
      {guidance.instructions && <Markdown text={guidance.instructions} />}
      {[...new Set(refs.map(({ subject }) => subject))].map((subject) => (
        <Rule key={subject} workflowId={id} subject={subject} />
      ))}
      <div class="moves">
        {links.map((link) => (
          <Move key={link.rel} link={link} />
        ))}
      </div>
    </article>
  );
}

type RuleProps = { workflowId: string; subject: string };

/** Opening the rule counts as reading it, for a guard that requires that. */
function Rule(props: RuleProps) {
  const [wasOpened, setOpened] = useState(false);
  return (
    <details class="rule" onToggle={() => setOpened(true)}>
      <summary>Read the rule {props.subject}</summary>
      {wasOpened && <RuleText {...props} />}
    </details>
  );
}

function RuleText(props: RuleProps) {
  const { data, error } = useLive(
    props.subject,
    async (read?: Output<"readInstanceRule">) => read ?? ask("readInstanceRule", props),
    when(),
  );
  return data ? <Markdown text={data.body} /> : <Problem text={error} />;
}
