import type { Folder } from "./load-folder.js";

/** A name that the workspace declares hides the user-level one, whichever kind either is. */
export function withUserFolder(own: Folder, user?: Folder): Folder & { shadowed: string[] } {
  if (!user) return { ...own, shadowed: [] };
  return {
    entries: new Map([...user.entries, ...own.entries]),
    shadowed: [...user.entries.keys()].filter((name) => own.entries.has(name)).sort(),
    diagnostics: [...own.diagnostics, ...user.diagnostics],
  };
}
