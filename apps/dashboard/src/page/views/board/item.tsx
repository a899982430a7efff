import type { ItemView } from "@troupe/engine";
import { endingWords } from "@troupe/engine/words";
import type { NamedItem } from "../../../server/items.js";
import { Badge, Problem, Section } from "../../parts/basics.js";
import { Act, Dialog, Form } from "../../parts/forms.js";
import { Markdown } from "../../parts/markdown.js";
import { Age } from "../../parts/times.js";
import { useAction } from "../../state/action.js";
import { ask, type Output } from "../../state/client.js";
import { draftOf } from "../../state/drafts.js";
import { useCall, when } from "../../state/live.js";
import { go, link } from "../../state/route.js";

export const statusWords = (status: NamedItem["status"]) => status?.replace("_", " ") ?? "unknown";

type Facts = Pick<ItemView, "id" | "priority" | "type" | "assignee" | "updated_at">;

export function ItemFacts({ item: { id, priority, type, assignee, updated_at } }: { item: Facts }) {
  return (
    <span class="facts">
      <span class={priority < 2 ? "urgent" : undefined}>P{priority}</span>
      <span>{type}</span>
      {assignee && <span>{assignee}</span>}
      <Age at={updated_at} />
      <span class="id">{id}</span>
    </span>
  );
}

export function Item({ id }: { id: string }) {
  const { data: item, error } = useCall("item", { id }, when("board", "operation"));
  const close = () => go("board");
  return (
    <Dialog title={item?.title ?? id} onClose={close}>
      <Problem text={error} />
      {item && <Details item={item} />}
      <div class="buttons">
        <button type="button" onClick={close}>
          Back to the board
        </button>
      </div>
    </Dialog>
  );
}

function Details({ item }: { item: Output<"item"> }) {
  const prose = (title: string, text: string | null) =>
    text && (
      <Section title={title}>
        <Markdown text={text} />
      </Section>
    );
  return (
    <>
      <p class="facts">
        <b>{statusWords(item.status)}</b>
        <ItemFacts item={item} />
      </p>
      {item.description && <Markdown text={item.description} />}
      {prose("Definition of done", item.dod)}
      {prose("Design", item.design)}
      {prose("Why it was closed", item.close_reason)}
      {related("Depends on", item.depends_on)}
      {related("Part of", item.parent)}
      {related("Parts", item.children)}
      {related("Mentions", item.mentions)}
      {item.threads.length > 0 && (
        <Section title="Work on it">
          {item.threads.map((thread) => (
            <p key={thread.thread_id} class="buttons">
              <a href={link("report", thread.root)}>{thread.to}</a>
              <Age at={thread.opened_at} />
              <Badge
                {...(thread.state === "open"
                  ? { tone: "busy", label: "open" }
                  : endingWords(thread))}
              />
            </p>
          ))}
        </Section>
      )}
      <Section title="Notes" count={item.notes.length}>
        {item.notes.map(({ author, text, created_at }, place) => (
          <div key={place} class="item-note">
            <p class="facts">
              <b>{author}</b>
              <Age at={created_at} />
            </p>
            <Markdown text={text} />
          </div>
        ))}
        <AddNote id={item.id} />
      </Section>
    </>
  );
}

function related(title: string, items: NamedItem[]) {
  if (items.length === 0) return null;
  return (
    <Section title={title}>
      {items.map(({ id, title, status }) => (
        <p key={id} class="buttons">
          <a href={link("board", id)} dir="auto">
            {title}
          </a>
          <Badge tone={status === "closed" ? "done" : "waiting"} label={statusWords(status)} />
        </p>
      ))}
    </Section>
  );
}

function AddNote({ id }: { id: string }) {
  const draft = draftOf(`item:${id}`);
  const { run, busy, error } = useAction(draft);
  const add = () =>
    run(async (key) => {
      await ask("addNote", { id, text: draft.text(), key });
      return { text: "Noted." };
    });
  return (
    <Form class="inline" onSubmit={add}>
      <textarea dir="auto" aria-label="Note" placeholder="A note" required {...draft.field()} />
      <Act busy={busy}>Add</Act>
      <Problem text={error} />
    </Form>
  );
}
