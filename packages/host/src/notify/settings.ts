import { lstatSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { MAY_BE_FORGED, type Notify } from "@troupe/declarations";
import { type Declarations, readTeam } from "@troupe/workspace";

export interface NotifySettings {
  /** Undefined if `nxs.yaml` has an error, so that what it declares is not known. */
  entries: Notify[] | undefined;
  savedAt: number;
  version: string;
}

/** `notify` as it is on disk now. It gives `known` back while the file is unchanged. */
export async function readNotify(
  declarations: Declarations,
  known: NotifySettings | undefined,
): Promise<NotifySettings> {
  const file = join(declarations.root, "nxs.yaml");
  try {
    const stat = statSync(file, { throwIfNoEntry: false });
    // Uses ctime, which no program can set back. A copy or an archive can set mtime back.
    const savedAt = stat ? Math.max(stat.ctimeMs, lstatSync(file).ctimeMs) : 0;
    const version = `${stat?.ino} ${stat?.size} ${savedAt}`;
    if (version === known?.version) return known;
    if (!stat || !readFileSync(file, "utf8").includes("notify"))
      return { entries: [], savedAt, version };
    const { settings, diagnostics } = await readTeam(declarations);
    if (diagnostics.some((it) => it.file === file && it.code === MAY_BE_FORGED))
      return { entries: undefined, savedAt, version: "" };
    const isBroken = diagnostics.some((it) => it.file === file && it.severity === "error");
    return { entries: settings.notify ?? (isBroken ? undefined : []), savedAt, version };
  } catch {
    return { entries: undefined, savedAt: 0, version: "" };
  }
}
