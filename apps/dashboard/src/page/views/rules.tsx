import { count } from "@troupe/core";
import { Empty, Problem, Row, SearchField, Section } from "../parts/basics.js";
import { Markdown } from "../parts/markdown.js";
import { useAction } from "../state/action.js";
import { ask } from "../state/client.js";
import { useDraft } from "../state/drafts.js";
import { useCall } from "../state/live.js";
import { link } from "../state/route.js";

const SHOWN = 100;

export function RulesView({ path: [subject] }: { path: string[] }) {
  const query = useDraft("search:rules");
  const { run, busy, error } = useAction();
  const reload = () =>
    run(async () => ({ text: `Read ${count((await ask("reloadRules", {})).rules, "rule")}.` }));
  return (
    <div class={subject ? "split chosen" : "split"}>
      <aside aria-label="Rules">
        <SearchField label="Search rules" {...query.field} />
        {query.text.trim() ? <Hits text={query.text} chosen={subject} /> : <All chosen={subject} />}
        <Problem text={error} />
        <div class="buttons">
          <button type="button" aria-busy={busy} onClick={reload}>
            Read the files again
          </button>
        </div>
      </aside>
      <div class="detail" key={subject}>
        {subject ? (
          <Rule subject={subject} />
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
    <Section title="Best matches" count={data?.items.length}>
      <Problem text={error} />
      {data?.items.map(({ item }) => entry(item.id, item.title, chosen))}
    </Section>
  );
}

function entry(subject: string, title: string | undefined, chosen?: string) {
  return (
    <Row key={subject} href={link("rules", subject)} current={subject === chosen}>
      <span class="title">{title || subject}</span>
      <span class="id">{subject}</span>
    </Row>
  );
}

function Rule({ subject }: { subject: string }) {
  const { data: rule, error } = useCall("rule", { subject });
  if (!rule || error) return <Problem text={error} />;
  return (
    <>
      <header>
        <h1>{rule.title ?? subject}</h1>
        <p class="facts">
          <span class="id">{subject}</span>
          <span>{rule.verb}</span>
          <span>{rule.lifecycle}</span>
          <span>{rule.source}</span>
        </p>
      </header>
      <div class="card padded narrow">
        <Markdown text={rule.body} />
      </div>
      <p class="id">{rule.hash}</p>
    </>
  );
}
