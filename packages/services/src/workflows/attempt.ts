// What the executors that call something outside have in common.

import { formatDuration, type Masker } from "@troupe/core";
import type { Connection, PassingFault } from "@troupe/declarations";
import { withoutModelVariables, withoutProviderKeys } from "@troupe/models";
import type { Instance, Step } from "@troupe/workflows";
import { readSettings } from "@troupe/workspace";
import { topFolderOf } from "./children.js";
import type { Claim } from "./claim.js";
import { definitionOf } from "./frozen.js";
import type { Enclosure, WorkflowCaller } from "./instances.js";

/** A step that this process has claimed. */
export interface Attempt {
  who: WorkflowCaller;
  instance: Instance;
  step: Step;
  claim: Claim;
  signal: AbortSignal;
}

export const DEFAULT_TIME_MS = 10 * 60_000;
const LONGEST_QUOTE = 2000;

/** A failure of a kind that `retryOn` can name. */
export class Fault extends Error {
  constructor(
    readonly kind: PassingFault | undefined,
    message: string,
  ) {
    super(message);
  }
}

export function connectionOf({ who, instance }: Attempt, name: string): Connection {
  const { connections } = definitionOf(who.storage, instance).workflow;
  const connection = connections.find((it) => it.name === name);
  if (!connection) throw new Error(`The connection ${name} was not frozen.`);
  return connection;
}

/** The caller's, less the models' keys. What a model has set off cannot pass for a person, whoever runs it. */
export async function environmentOf({ who, step }: Attempt): Promise<Record<string, string>> {
  const { by } = step.execution;
  const settings = await readSettings(who.declarations);
  const NXC_SESSION =
    by.kind === "session" ? who.storage.store.specs.get(by.session)?.token : who.env.NXC_SESSION;
  const identity = { NXC_SESSION, ...(by.kind === "agent" && { NXC_AGENT: "1" }) };
  return withoutModelVariables({ ...withoutProviderKeys(who.env, settings), ...identity });
}

/** Whichever process runs it, what a model has set off is held by a sandbox. */
export async function inSandbox<T>(
  { who, instance, step, claim: { scratch } }: Attempt,
  env: Record<string, string>,
  work: (sandbox: Enclosure | undefined) => Promise<T>,
): Promise<T> {
  const { by } = step.execution;
  if (by.kind === "person") return work(undefined);
  const { startedBy, config } = instance;
  const root = topFolderOf(who.storage, instance);
  const sandbox = await who.sandboxOf({ ...who, env }, { by, startedBy, config, root, scratch });
  try {
    return await work(sandbox);
  } finally {
    await sandbox?.close();
  }
}

/** Stops the work after `ms`, with a fault that can be retried. */
export async function inTime<T>(
  { who, signal }: Attempt,
  name: string,
  ms: number | undefined,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  if (ms === undefined) return work(signal);
  const { clock } = who.storage;
  const late = new AbortController();
  const cancel = clock.at(clock.now() + ms, () => late.abort());
  try {
    return await work(AbortSignal.any([signal, late.signal]));
  } catch (error) {
    throw late.signal.aborted
      ? new Fault("timeout", `${name} overran ${formatDuration(ms)}.`)
      : error;
  } finally {
    cancel();
  }
}

/** The end of a sentence about a failure. It is masked before it is cut, which could halve a secret. */
export function quoting(text: string, { mask }: Masker): string {
  const said = mask(text).trim().slice(-LONGEST_QUOTE);
  return said ? `: ${said}` : ".";
}

const TEXT_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/** Undefined if it is no JSON. A whole number that is too long to be kept exactly becomes text. */
export function jsonIn(text: string): unknown {
  try {
    const value = JSON.parse(text);
    if (!/\d{16}/.test(text)) return value;
    const isTooLong = (token: string) => /^-?\d+$/.test(token) && !Number.isSafeInteger(+token);
    return JSON.parse(text.replace(TEXT_OR_NUMBER, (it) => (isTooLong(it) ? `"${it}"` : it)));
  } catch {
    return undefined;
  }
}
