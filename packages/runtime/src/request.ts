import { formatDuration } from "@troupe/core";
import { checkVariables } from "./check-variables.js";
import { baseUrl, clientFor } from "./client.js";
import { modelVariables } from "./credentials.js";
import type { ResponseEntry } from "./exchanges.js";
import { interrupted } from "./interruption.js";
import type { Applicant, Outage, Pass } from "./outage/gate.js";
import type { RequestBody } from "./request-body.js";
import { explainRequestFailure, type Unsendable } from "./request-failure.js";
import { receive } from "./request-stream.js";
import type { Turn, TurnOutcome } from "./turn.js";

export type Answer = ResponseEntry | Unsendable | TurnOutcome;

const ENDED = { kind: "ended" } as const;

/**
 * Asks the model until a complete response comes, waiting out what may pass. Every try needs the
 * turn's leave, and what a broken one cost is put on record.
 */
export async function requestResponse(turn: Turn, body: RequestBody): Promise<Answer> {
  const { gates, patienceMs, waiting } = turn.outages;
  let waited = false;
  const applicant: Applicant = {
    signal: turn.signal,
    patienceMs,
    onWait({ code, cause }, until) {
      waited = true;
      waiting({ cause: { code, msg: `${cause}.` }, until });
    },
  };
  while (turn.mayRequest()) {
    const credentials = turn.credentials();
    const variables = modelVariables(credentials);
    const unusable = checkVariables(variables);
    if (unusable) return unusable;

    const key = variables.ANTHROPIC_API_KEY ?? variables.ANTHROPIC_AUTH_TOKEN ?? "";
    const gate = gates.before({ server: baseUrl(variables), model: body.model, key });
    const admission = await gate.enter(applicant);
    if (admission.kind === "aborted") break;
    if (admission.kind === "gave-up") return giveUp(turn, admission.outage);
    try {
      if (waited && !turn.mayRequest()) break;
      const answer = await tryOnce(turn, body, credentials, admission.pass);
      if (answer) return answer;
    } finally {
      admission.pass.release();
    }
  }
  return ENDED;
}

/** Undefined after a failure that may pass. */
async function tryOnce(
  turn: Turn,
  body: RequestBody,
  credentials: Record<string, string>,
  pass: Pass,
): Promise<Answer | undefined> {
  const { gates, waiting } = turn.outages;
  const received = await receive(clientFor(credentials), body, turn.signal, () => {
    pass.accepted();
    waiting(undefined);
  });
  if (received.kind === "response") {
    pass.completed();
    return received;
  }
  const { error, billed } = received;
  if (billed) turn.transcript.append({ kind: "discarded", reason: "broken_stream", ...billed });
  if (turn.signal.aborted) return ENDED;
  const failure = explainRequestFailure(
    error,
    body.model,
    modelVariables(credentials),
    gates.clock.now(),
  );
  if (failure.kind !== "outage") return failure;
  pass.failed(failure);
  return undefined;
}

function giveUp({ outages }: Turn, { code, cause, remedy, retryAt = 0 }: Outage): TurnOutcome {
  const limit = `max_outage (${formatDuration(outages.patienceMs)})`;
  const why =
    retryAt > outages.gates.clock.now() + outages.patienceMs
      ? `It wants no request before ${new Date(retryAt).toISOString()}, which is beyond ${limit}`
      : `That does not pass within ${limit}`;
  return interrupted(code, `${cause}. ${why}`, remedy);
}
