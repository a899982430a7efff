import type { WorkflowLink } from "@troupe/engine";
import { Problem } from "../parts/basics.js";
import { asText, Fields } from "../parts/fields.js";
import { Act, Form, Outdated } from "../parts/forms.js";
import { useAction } from "../state/action.js";
import { ask } from "../state/client.js";
import { draftOf, type FormDraft } from "../state/drafts.js";

/** What the form needs of one property of a JSON Schema. The engine checks the rest. */
interface Argument {
  name: string;
  isRequired: boolean;
  isText: boolean;
  options?: unknown[];
  hint?: string;
  usual?: unknown;
}

type Property = { type?: unknown; enum?: unknown[]; description?: string; default?: unknown };

/** One transition of a workflow instance, for the version of it that is on the screen. */
export function Move({ link }: { link: WorkflowLink }) {
  const { rel, args, presents = {}, choices } = link;
  const draft = draftOf(`move:${args.workflowId}:${rel}`, `${args.expectedVersion}`);
  const { run, busy, error } = useAction(draft);
  const wanted = argumentsOf(link);
  const submit = () =>
    run(async (key) => {
      const { definitionId, state } = await ask("move", {
        ...args,
        expectedVersion: Number(draft.about),
        arguments: Object.fromEntries(wanted.flatMap((it) => entryOf(it, draft))),
        choice: draft.text("choice") || undefined,
        key,
      });
      return { text: `${definitionId} is now in the state ${state}.` };
    });
  return (
    // A new version gets a new form, so a second key press does not make the next state's move.
    <Form key={draft.about} class="move" onSubmit={submit}>
      <Fields of={presents} />
      <Outdated draft={draft}>The instance has moved on since you filled this in.</Outdated>
      {choices && (
        <fieldset>
          <legend class="label">{choices.field}</legend>
          {choices.options.map(({ value, title }) => (
            <label key={JSON.stringify(value)} class="choice">
              <input
                type="radio"
                name="choice"
                required
                checked={draft.text("choice") === JSON.stringify(value)}
                onChange={() => draft.set("choice", JSON.stringify(value))}
              />
              <bdi>{title}</bdi>
            </label>
          ))}
        </fieldset>
      )}
      {wanted.map((argument) => (
        <Field key={argument.name} argument={argument} draft={draft} />
      ))}
      <Problem text={error} />
      <div class="buttons">
        <Act busy={busy}>{rel}</Act>
      </div>
    </Form>
  );
}

function argumentsOf({ inputSchema, choices }: WorkflowLink): Argument[] {
  const { properties = {}, required = [] } = (
    typeof inputSchema === "object" ? inputSchema : {}
  ) as {
    properties?: Record<string, Property>;
    required?: string[];
  };
  const names = [...new Set([...Object.keys(properties), ...required])];
  return names
    .filter((name) => name !== choices?.field)
    .map((name) => {
      const { type = "string", enum: listed, description, default: usual } = properties[name] ?? {};
      const options = listed ?? (type === "boolean" ? [true, false] : undefined);
      const isText = !options && [type].flat().includes("string");
      const isRequired = required.includes(name) && usual === undefined;
      return { name, isRequired, isText, options, hint: description, usual };
    });
}

/** Text is taken as it is, and anything else as JSON. An empty field is left out. */
function entryOf({ name, isText }: Argument, draft: FormDraft): [string, unknown][] {
  const typed = draft.text(`argument ${name}`);
  if (typed === "") return [];
  try {
    return [[name, isText ? typed : JSON.parse(typed)]];
  } catch {
    throw new Error(`${name} has to be a number or other JSON, such as 3 or ["a", "b"].`);
  }
}

function Field({ argument, draft }: { argument: Argument; draft: FormDraft }) {
  const { name, isRequired, options, hint, usual } = argument;
  const { readOnly, ...field } = draft.field(`argument ${name}`);
  const common = { ...field, required: isRequired, "aria-label": name };
  return (
    <div class="stacked">
      <span>
        {name} <span class="dim">{hint}</span>
      </span>
      {options ? (
        <select {...common}>
          <option value="">{usual === undefined ? "" : `${asText(usual)}, the default`}</option>
          {options.map((option) => (
            <option key={asText(option)} value={JSON.stringify(option)}>
              {asText(option)}
            </option>
          ))}
        </select>
      ) : (
        <textarea {...common} dir="auto" readOnly={readOnly} placeholder={asText(usual)} />
      )}
    </div>
  );
}
