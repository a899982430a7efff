// A request with an idempotency key is carried out once. A repeat gets the first one's result.

import { sha256, TroupeError } from "@troupe/core";
import type { Reader } from "./callers.js";

const LONGEST_KEY = 256;

export interface Once {
  /** An idempotency key. A repeat of the request with it does nothing, and gets the first one's result. */
  key?: string;
}

/** Options for how the caller waits. They are no part of the request itself. */
interface Waiting {
  willWait?: boolean;
  signal?: AbortSignal;
}

/** Keeps the result under the key. Call it in the transaction that carries the request out. */
export type Keep<Result> = (result: Result) => Result;

export async function once<Result extends object>(
  { storage, caller }: Reader,
  method: string,
  { key: given, willWait: _, signal: __, ...request }: Once & Waiting,
  carryOut: (keep: Keep<Result>) => Promise<Result>,
): Promise<Result> {
  if (given === undefined) return carryOut((result) => result);
  if (typeof given !== "string" || given === "" || given.length > LONGEST_KEY) {
    throw new TroupeError(
      "validation",
      "invalid_key",
      `A key is a text of 1 to ${LONGEST_KEY} characters.`,
    );
  }
  // A session can neither take a person's key nor read its result.
  const key = sha256(JSON.stringify([caller.kind === "session" ? caller.session : "", given]));
  const digest = sha256(JSON.stringify([method, request], withSortedKeys));
  const conflict = () =>
    new TroupeError(
      "conflict",
      "key_reused",
      `The key ${JSON.stringify(given)} has been used for another request. Nothing was done.`,
    );
  const earlier = () => {
    const kept = storage.store.receipts.get(key);
    if (kept && kept.digest !== digest) throw conflict();
    return kept && (JSON.parse(kept.result) as Result);
  };
  let isKept = false;
  const keep: Keep<Result> = (result) => {
    const said = "warnings" in result ? { ...result, warnings: [] } : result;
    const kept = { key, digest, result: JSON.stringify(said) };
    // Another caller stored this key first. Throwing undoes the transaction, and that caller's result is returned
    // below.
    if (!storage.write(({ receipts }) => receipts.add(kept))) throw conflict();
    isKept = true;
    return result;
  };
  return (
    earlier() ?? carryOut(keep).catch((error) => (!isKept && earlier()) || Promise.reject(error))
  );
}

function withSortedKeys(_: string, value: unknown): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  if (value instanceof Uint8Array) return sha256(Buffer.from(value).toString("base64"));
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}
