import { Refused } from "./refused.js";

const MIB = 1024 * 1024;
const MAX_NESTING = 64;
export const MAX_INPUT_BYTES = MIB;
export const MAX_CONTEXT_BYTES = 4 * MIB;

/** Refuses a value that is too large or too deep to store. */
export function checkSize(value: unknown, what: string, maxBytes: number): void {
  const refuse = (limit: string) =>
    new Refused("LIMIT_EXCEEDED", `${what} would pass the limit of ${limit}. Pass a file's path.`);
  if (isDeeperThan(value, MAX_NESTING)) throw refuse(`${MAX_NESTING} levels of nesting`);
  if (Buffer.byteLength(JSON.stringify(value)) > maxBytes) throw refuse(`${maxBytes / MIB} MiB`);
}

function isDeeperThan(value: unknown, levels: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  return levels === 0 || Object.values(value).some((part) => isDeeperThan(part, levels - 1));
}
