import type { TurnOutcome } from "./turn.js";

const LONGEST_QUOTE = 300;

/** The end of a turn that a person has to put right. */
export function interrupted(code: string, cause: string, remedy: string): TurnOutcome {
  return { kind: "interrupted", code, msg: `${cause}. ${remedy}, then run \`nxc resume\`.` };
}

/** The end of what a program wrote, on one line, for a message about its failure. */
export function lastLines(output: string): string {
  const line = oneLine(output).trim();
  return line === "" ? "" : ` (${line.slice(-LONGEST_QUOTE)})`;
}

export const oneLine = (text: string): string => text.replace(/[\s\p{Cc}]+/gu, " ");

export function withoutSecrets(text: string, secrets: readonly (string | undefined)[]): string {
  let rest = text;
  for (const secret of secrets) if (secret) rest = rest.replaceAll(secret, "[hidden]");
  return rest;
}
