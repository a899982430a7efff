import { planImport, readBacklog } from "@troupe/board/import";
import type { Masker } from "@troupe/core";
import { commitEdits, type TeamCaller } from "../calls/callers.js";
import { type Once, once } from "../calls/once.js";
import type { ItemImport } from "./api.js";
import { graphOn } from "./find.js";
import { itemViews } from "./read.js";

/** The text is parsed before the write lock is taken, and all of its items share one commit. */
export async function importItems(
  who: TeamCaller,
  text: string,
  { key }: Once = {},
): Promise<ItemImport> {
  const { entries, warnings } = readBacklog(text);
  const request = { text, key };
  const plan = await once<Imported>(who, "import", request, (keep) =>
    commitEdits(
      who,
      "board",
      (store, _, masker) => planImport(masked(entries, masker), graphOn(store).find),
      ({ facts: _, ...imported }) => keep(imported),
    ),
  );
  const { store } = who.storage;
  const views = (ids: string[]) =>
    itemViews(
      store,
      ids.flatMap((id) => store.board.get(id) ?? []),
    );
  return store.read(() => ({
    created: views(plan.created),
    existing: views(plan.existing),
    warnings: [...warnings, ...plan.warnings],
  }));
}

type Imported = Omit<ReturnType<typeof planImport>, "facts">;
type Entries = ReturnType<typeof readBacklog>["entries"];

const masked = (entries: Entries, masker: Masker): Entries =>
  entries.map((entry) => ({
    ...masker.maskFields(entry, ["title", "description", "section"]),
    children: masked(entry.children, masker),
  }));
