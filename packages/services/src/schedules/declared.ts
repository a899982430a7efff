import { readFileSync } from "node:fs";
import { join } from "node:path";
import { errorCode } from "@troupe/core";
import { MAY_BE_FORGED, type Team } from "@troupe/declarations";
import { type Declarations, readTeam } from "@troupe/workspace";

export interface Declared {
  /** Undefined if `nxs.yaml` has an error, so that what it declares is not known. */
  schedules: Team["schedules"];
  text?: string;
}

/** `schedules` as it is on disk now. It gives `known` back while the file is unchanged. */
export async function readSchedules(
  declarations: Declarations,
  known: Declared | undefined,
): Promise<Declared> {
  let text: string;
  try {
    text = readFileSync(join(declarations.root, "nxs.yaml"), "latin1");
  } catch (error) {
    return { schedules: errorCode(error) === "ENOENT" ? [] : undefined };
  }
  if (text === known?.text) return known;
  const { schedules, diagnostics } = await readTeam(declarations);
  return diagnostics.some(({ code }) => code === MAY_BE_FORGED)
    ? { schedules }
    : { text, schedules };
}
