// Runs one job in the foreground. By the time the call returns, the job has ended or stands still.

import { busySessions, checkAmounts, termsOf } from "@troupe/coordinator";
import { errorCode } from "@troupe/core";
import { catalogueOfState } from "@troupe/workspace";
import { parsedAnswer, schemaText } from "./answer-schema.js";
import type { JobRequest, JobResult, WaitResult } from "./api.js";
import type { Viewer } from "./context.js";
import { type Withdrawer, withdraw } from "./interrupt.js";
import { send } from "./send.js";
import { checkMayWait, wait } from "./wait.js";
import { watch } from "./watch.js";

type Runner = Viewer & Withdrawer;

export async function runJob(runner: Runner, request: JobRequest): Promise<JobResult> {
  const {
    timeoutMs = Number.POSITIVE_INFINITY,
    budget,
    schema,
    signal,
    onProgress,
    ...message
  } = request;
  const { clock } = runner.storage;
  checkMayWait(runner.caller);
  const contract = await contractOf(budget, schema);
  signal?.throwIfAborted();
  const deadline = clock.now() + timeoutMs;
  const { thread_id: thread, warnings } = await send(
    runner,
    { ...message, willWait: true },
    contract,
  );

  let ended: WaitResult | undefined;
  try {
    ended = await wait(runner, { thread, timeoutMs: deadline - clock.now(), signal, onProgress });
    if (!(await standsStill(runner, thread, deadline, signal))) ended = undefined;
  } catch (error) {
    if (!signal?.aborted) throw error;
    ended = undefined;
  }
  if (!ended || ended.outcome === "timeout") ended = await callOff(runner, thread, signal);
  const result = { ...ended, warnings: [...warnings, ...ended.warnings], value: null };
  return contract.schema ? withValue(runner, result, contract.schema) : result;
}

async function contractOf(given: JobRequest["budget"] = {}, schema: unknown) {
  checkAmounts(given);
  const { tokens, usd } = given;
  const budget = { ...(tokens && { tokens }), ...(usd && { usd }) };
  return {
    ...((tokens || usd) && { budget }),
    ...(schema !== undefined && { schema: await schemaText(schema) }),
  };
}

/** Waits until no session runs, since one's question or failure does not stop the others. False at the deadline. */
async function standsStill(runner: Runner, thread: string, deadline: number, signal?: AbortSignal) {
  const { store, clock } = runner.storage;
  for await (const _ of watch(runner, signal)) {
    const busy = busySessions(store.operations.load(thread).sessions);
    if (!busy.some(({ phase }) => phase === "running" || phase === "stopping")) return true;
    if (clock.now() >= deadline) break;
  }
  return false;
}

/** Withdraws the job. If it has ended in the meantime, its own outcome is returned. */
async function callOff(runner: Runner, thread: string, signal?: AbortSignal): Promise<WaitResult> {
  const withdrawn = await withdraw(runner, { thread }).catch((error) => {
    if (errorCode(error) !== "already_ended") throw error;
  });
  const ended = await wait(runner, { thread, timeoutMs: 0 });
  if (!withdrawn) return ended;
  const outcome = signal?.aborted ? "withdrawn" : "timeout";
  return { ...ended, outcome, warnings: [...ended.warnings, ...withdrawn.warnings] };
}

/** Each answer is checked once more, since not every runtime posts its own. */
async function withValue({ storage: { store } }: Runner, job: JobResult, schema: string) {
  if (job.outcome !== "answered") return job;
  const state = store.operations.load(job.thread_id);
  const catalogue = catalogueOfState(store, state);
  const answering = state.threads
    .values()
    .filter((it) => it.session && termsOf(state, catalogue, it).contract);
  // Only each member's last pass counts.
  const threads = [...new Map(answering.map((it) => [it.to, it])).values()];
  const values: [string, unknown][] = [];
  const reasons = [...job.reasons];
  for (const { id, to, answer } of threads) {
    if (answer === null) continue;
    const read = await parsedAnswer(store.messages.get(answer).body, schema);
    if ("value" in read) values.push([to, read.value]);
    else {
      const msg = `The answer of ${to} does not fit the schema. ${read.fault}`;
      reasons.push({ code: "answer_misfit", step: to, thread: id, msg });
    }
  }
  if (values.length === 0 && reasons.length === 0) {
    const msg = `No persona answers for ${job.to}, so there is nothing to fit the schema.`;
    reasons.push({ code: "answer_misfit", step: job.to, thread: job.thread_id, msg });
  }
  const value = threads.length > 1 ? Object.fromEntries(values) : (values[0]?.[1] ?? null);
  const result = reasons.length > job.reasons.length ? "failed" : job.result;
  return { ...job, value, reasons, result };
}
