// A mark is a random number that a child hands down to all that it starts. It identifies a process's owner even after
// the process has left its session and lost its parent.

import { randomInt } from "node:crypto";
import type { RunningProcess } from "./process-table.js";

const VARIABLE = "NXS_GROUP_MARKS";
const NONE = "none";

export const newMark = (): string => String(randomInt(10 ** 14, 2 ** 48));

/** Keeps this process's own marks too, so that what a persona's command starts still belongs to its turn. */
export function markVariable(mark: string): Record<string, string> {
  return { [VARIABLE]: `${process.env[VARIABLE] ?? NONE},${mark}` };
}

/**
 * Shell code that also puts the mark into the limit on file locks. Linux hands that limit down and shows
 * it, but does not enforce it, and it survives `env -i`. Its option is `-x` in bash and `-w` in dash.
 */
export function markingCode(mark: string): string {
  if (process.platform !== "linux") return ":";
  return `{ ulimit -S -x ${mark} || ulimit -S -w ${mark}; } 2>/dev/null`;
}

/** Shell code that gives a mark to a process which this one did not start. */
export const addingMark = (mark: string): string =>
  `${markingCode(mark)}; export ${VARIABLE}=$${VARIABLE},${mark}`;

export function hasMark({ environment, lockLimit }: RunningProcess, mark: string): boolean {
  const entry = environment.find((each) => each.startsWith(`${VARIABLE}=`));
  return lockLimit === mark || (entry?.split(",").includes(mark) ?? false);
}

/** For the environment of a background host, which belongs to no turn, whoever starts it. */
export const INDEPENDENT = { [VARIABLE]: NONE };

export const isIndependent = ({ environment }: RunningProcess): boolean =>
  environment.includes(`${VARIABLE}=${NONE}`);
