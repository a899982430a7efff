import { signal } from "@preact/signals";
import { count } from "@troupe/core";
import { Empty, Problem, Row, SearchField, Section } from "../parts/basics.js";
import { Act } from "../parts/forms.js";
import { Markdown } from "../parts/markdown.js";
import { useAction } from "../state/action.js";
import { ask } from "../state/client.js";
import { useCall } from "../state/live.js";
import { link } from "../state/route.js";

const SHOWN = 100;
const query = signal("");

export function RulesView({ path: [subject, hash] }: { path: string[] }) {
  const { run, busy, error } = useAction();
  const reload = () =>
    run(async () => ({ text: `Read ${count((await ask("reloadRules", {})).rules, "rule")}.` }));
  return (
    <div class={subject ? "split chosen" : "split"}>
      <aside aria-label="Rules">
        <SearchField label="Search rules" query={query} />
        {query.value.trim() ? (
          <Hits text={query.value} chosen={subject} />
        ) : (
          <All chosen={subject} />
        )}
        <Problem text={error} />
        <div class="buttons">
          <Act busy={busy} onPress={reload}>
            Read the files again
          </Act>
        </div>
      </aside>
      <div class="detail" key={`${subject} ${hash}`}>
        {subject ? (
          <Rule subject={subject} hash={hash} />
        ) : (
          <Empty title="Choose a rule">
            Or press <kbd>/</kbd> and say what you are about to do.
          </Empty>
        )}
      </div>
    </div>
  );
}

function All({ chosen }: { chosen?: string }) {
  const { data, error } = useCall("rules", {});
  const rules = data?.rules ?? [];
  return (
    <Section title="All rules" count={data?.rules.length}>
      <Problem text={error} />
      {rules.slice(0, SHOWN).map(({ subject, title }) => entry(subject, title, chosen))}
      {rules.length > SHOWN && <p class="note">Search finds the others.</p>}
    </Section>
  );
}

function Hits({ text, chosen }: { text: string; chosen?: string }) {
  const { data, error } = useCall("searchRules", { text, limit: SHOWN });
  return (
    <Section title="Best matches" count={data?.more ? undefined : data?.items.length}>
      <Problem text={error} />
      {data?.items.map(({ item }) => entry(item.id, item.title, chosen))}
      {data?.more && <p class="note">More rules match. Another word narrows them down.</p>}
    </Section>
  );
}

function entry(subject: string, title: string | undefined, chosen?: string) {
  return (
    <Row key={subject} href={link("rules", subject)} current={subject === chosen}>
      <span class="title" dir="auto">
        {title || subject}
      </span>
      <span class="id">{subject}</span>
    </Row>
  );
}

/** With a hash, it is the version that a persona was handed. */
function Rule({ subject, hash }: { subject: string; hash?: string }) {
  const { data: rule, error } = useCall("rule", { subject, hash });
  const loaded = useCall("rules", {}).data?.rules;
  const current = loaded?.find((it) => it.subject === subject);
  if (!rule || error) return <Problem text={error} />;
  return (
    <>
      <header>
        <h1 dir="auto">{rule.title ?? subject}</h1>
        <p class="facts">
          <span class="id">{subject}</span>
          <span>{rule.verb}</span>
          <span>{rule.lifecycle}</span>
          <span>{rule.source}</span>
        </p>
      </header>
      {hash && (
        <p class="caution narrow">
          This is the version that was handed over.{" "}
          {loaded && !current && "The rule is no longer declared."}
          {current && current.hash !== hash && (
            <a href={link("rules", subject)}>The rule has changed since.</a>
          )}
        </p>
      )}
      <div class="card padded narrow">
        <Markdown text={rule.body} />
      </div>
      <p class="id">{rule.hash}</p>
    </>
  );
}
