import { resolve } from "node:path";
import { TroupeError } from "@troupe/core";
import type { Call } from "./workspace/call.js";

/** A path that the caller gave. A relative one is taken from the folder that the workspace was opened in. */
export function givenPath({ options }: Pick<Call, "options">, path: string): string {
  return resolve(options.cwd ?? ".", path);
}

export function checkLimit(limit: number): void {
  if (Number.isSafeInteger(limit) && limit >= 1) return;
  throw new TroupeError("validation", "invalid_limit", "A limit is a whole number from 1 up.");
}
