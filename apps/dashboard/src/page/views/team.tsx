import type { ChannelEntry, Diagnostic, OperationView, PersonaEntry } from "@troupe/engine";
import { compose } from "../actions/send.js";
import { Badge, Empty, Problem, Section } from "../parts/basics.js";
import { StepGraph } from "../parts/step-graph.js";
import { useCall, when } from "../state/live.js";

const FLOWS = { steps: "in steps", parallel: "all at once", sequential: "one after another" };

const errorsFirst = (a: Diagnostic, b: Diagnostic) =>
  Number(b.severity === "error") - Number(a.severity === "error");

export function TeamView({ open }: { open: OperationView[] }) {
  const list = useCall("list", {}, when("heartbeat"));
  const check = useCall("check", {}, when("heartbeat"));
  const problems = (check.data?.diagnostics ?? []).toSorted(errorsFirst);
  const { personas = [], channels = [] } = list.data ?? {};
  const threads = open.flatMap((operation) => operation.threads);
  const membersOf = ({ name }: ChannelEntry) => {
    const rounds = threads.filter(({ to, state }) => to === name && state === "open");
    return threads.filter(
      ({ parent, state }) => state === "open" && rounds.some((round) => round.thread_id === parent),
    );
  };
  const isWorking = ({ handle }: PersonaEntry) =>
    threads.some(
      ({ to, target, activity }) =>
        target !== "command" && to === handle && activity.kind === "working",
    );

  return (
    <div class="page">
      <Problem text={check.error ?? (problems.length === 0 ? list.error : undefined)} />
      {problems.length > 0 && (
        <Section title="Problems" count={problems.length}>
          <div class="card lines bounded">{problems.map(problemLine)}</div>
        </Section>
      )}
      {list.data && personas.length + problems.length === 0 && (
        <Empty title="Nobody is declared yet">
          <code>nxs init</code> adds a starter team.
        </Empty>
      )}
      {channels.length > 0 && (
        <Section title="Channels" count={channels.length}>
          <div class="channels">
            {channels.map((channel) => (
              <article key={channel.name} class="card padded" aria-label={channel.name}>
                <header class="heading">
                  <div>
                    <h3>
                      {channel.name} <span class="dim">{FLOWS[channel.flow]}</span>
                    </h3>
                    <p class="dim" dir="auto">
                      {channel.description}
                    </p>
                  </div>
                  {sendButton(channel.name)}
                </header>
                <StepGraph channel={channel} members={membersOf(channel)} />
              </article>
            ))}
          </div>
        </Section>
      )}
      {personas.length > 0 && (
        <Section title="Personas" count={personas.length}>
          <div class="card lines">
            {personas.map((persona) => (
              <div key={persona.handle} class="row persona">
                <b title={persona.declaration.file}>{persona.handle}</b>
                <span class="dim" dir="auto">
                  {persona.job_description ?? persona.job_title}
                </span>
                {isWorking(persona) && <Badge tone="busy" label="working" />}
                {persona.origin === "user" && <span class="tag">your own</span>}
                {persona.direct ? (
                  sendButton(persona.handle)
                ) : (
                  <span class="tag">not directly</span>
                )}
              </div>
            ))}
          </div>
        </Section>
      )}
    </div>
  );
}

function sendButton(to: string) {
  return (
    <button type="button" data-row aria-label={`Send to ${to}`} onClick={() => compose(to)}>
      Send…
    </button>
  );
}

function problemLine({ severity, file, line, column, code, msg, remedy }: Diagnostic) {
  return (
    <div class="row diagnostic">
      <Badge tone={severity === "error" ? "failed" : "attention"} label={severity} />
      <div>
        <p>
          {msg} <span class="dim">{remedy}</span>
        </p>
        <p class="id">{`${file}:${line}:${column}  ${code}`}</p>
      </div>
    </div>
  );
}
