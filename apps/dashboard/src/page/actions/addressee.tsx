import { Problem } from "../parts/basics.js";
import type { FormDraft } from "../state/drafts.js";
import { useCall } from "../state/live.js";

const NAMES_SHOWN = 12;

/** The draft's field `to`, which suggests the channels and the personas that can be addressed. */
export function Addressee({ draft }: { draft: FormDraft }) {
  const list = useCall("list", {});
  const { channels = [], personas = [] } = list.data ?? {};
  const offered = [
    ...channels.map(({ name, description }) => ({ name, description })),
    ...personas
      .filter(({ direct }) => direct)
      .map(({ handle, job_description }) => ({ name: handle, description: job_description })),
  ];
  return (
    <>
      <label class="stacked">
        To
        <input list="addressees" required autocomplete="off" {...draft.field("to")} />
      </label>
      <datalist id="addressees">
        {offered.map(({ name, description }) => (
          <option key={name} value={name} label={description ?? undefined} />
        ))}
      </datalist>
      <p class="dim">
        {offered.find(({ name }) => name === draft.text("to"))?.description ??
          offered
            .map(({ name }) => name)
            .slice(0, NAMES_SHOWN)
            .join(", ")}
      </p>
      <Problem text={list.error} />
    </>
  );
}
