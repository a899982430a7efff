import { TroupeError } from "@troupe/core";
import type { ItemStatus, Workspace } from "@troupe/engine";

export interface NamedItem {
  id: string;
  title: string;
  /** Null for an item that has not reached this machine yet. */
  status: ItemStatus | null;
}

/** Items with the titles and statuses of the items that they refer to. */
export function itemsOn({ board, thread }: Workspace) {
  const unknown = <T>(standIn: T) => {
    return (error: unknown) => {
      if (error instanceof TroupeError && error.kind === "not_found") return standIn;
      throw error;
    };
  };
  const name = (id: string): Promise<NamedItem> =>
    board
      .show(id)
      .then(({ title, status }) => ({ id, title, status }))
      .catch(unknown({ id, title: id, status: null }));
  const named = (ids: string[]) => Promise.all(ids.map(name));

  return {
    async list(options: { status: ItemStatus; limit: number }) {
      const { items, more } = await board.list(options);
      const shown = items.map(async (it) => ({ ...it, depends_on: await named(it.depends_on) }));
      return { items: await Promise.all(shown), more };
    },
    async show({ id }: { id: string }) {
      const item = await board.show(id);
      const threads = item.threads.map((id) =>
        thread(id)
          .then(({ messages: _, ...summary }) => [summary])
          .catch(unknown([])),
      );
      return {
        ...item,
        parent: await named(item.parent ? [item.parent] : []),
        children: await named(item.children),
        depends_on: await named(item.depends_on),
        mentions: await named(item.mentions),
        threads: (await Promise.all(threads)).flat(),
      };
    },
  };
}
