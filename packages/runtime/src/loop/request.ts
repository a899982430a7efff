import { formatDuration, timeText } from "@troupe/core";
import {
  type Access,
  accessProblem,
  connect,
  type Model,
  type ModelRequest,
  type ModelResponse,
  type Outage,
} from "@troupe/models";
import type { PendingRequest, Permit } from "../turn/backoff.js";
import { interrupted } from "../turn/interruption.js";
import type { Turn, TurnOutcome } from "../turn/turn.js";

export type Answer = ModelResponse | { kind: "unsendable" } | TurnOutcome;

const ENDED = { kind: "ended" } as const;

const accessOf = ({ route, credentials, env }: Turn): Access => ({
  route,
  credentials: credentials(),
  env,
});

export const providerOf = (turn: Turn): Model => connect(accessOf(turn));

/**
 * Asks the model until a complete response comes, and waits out an outage. Each try must be allowed
 * by the turn's limits, and what a broken one cost is put on record.
 */
export async function requestResponse(
  turn: Turn,
  request: ModelRequest,
  { isSpeech = false } = {},
): Promise<Answer> {
  const { backoffs, patienceMs, waiting } = turn.outages;
  let waited = false;
  const pending: PendingRequest = {
    signal: turn.signal,
    patienceMs,
    onWait({ code, cause }, until) {
      waited = true;
      waiting({ cause: { code, msg: `${cause}.` }, until });
    },
  };
  for (;;) {
    await turn.transcript.saved();
    if (!turn.mayRequest()) return ENDED;
    const problem = accessProblem(accessOf(turn));
    if (problem) return interrupted(problem);
    const provider = providerOf(turn);
    const admission = await backoffs.of(provider.account, request.model).enter(pending);
    if (admission.kind === "aborted") return ENDED;
    if (admission.kind === "gave-up") return giveUp(turn, admission.outage);
    try {
      if (waited && !turn.mayRequest()) return ENDED;
      const answer = await tryOnce(turn, provider, request, admission.permit, isSpeech);
      if (answer) return answer;
    } finally {
      admission.permit.release();
    }
  }
}

/** Undefined after a failure that may pass. */
async function tryOnce(
  { signal, outages, transcript, onProgress, monitor }: Turn,
  provider: Model,
  request: ModelRequest,
  permit: Permit,
  isSpeech: boolean,
): Promise<Answer | undefined> {
  const onStart = () => {
    permit.accepted();
    outages.waiting(undefined);
  };
  const options = { signal, clock: outages.backoffs.clock, onStart, onProgress };
  const send = (onText?: (text: string) => void) =>
    provider.respond(request, { onText, ...options });
  const result = await (monitor ? monitor.request(send, isSpeech) : send());
  if (result.kind === "response") {
    permit.completed();
    return result;
  }
  const { failure, billed } = result;
  if (billed) transcript.append({ kind: "discarded", reason: "broken_stream", ...billed });
  if (signal.aborted) return ENDED;
  if (failure.kind === "unsendable") return failure;
  if (failure.kind === "lasting") return interrupted(failure);
  permit.failed(failure);
  return undefined;
}

function giveUp({ outages }: Turn, { code, cause, remedy, retryAt = 0 }: Outage): TurnOutcome {
  const limit = `max_outage (${formatDuration(outages.patienceMs)})`;
  const why =
    retryAt > outages.backoffs.clock.now() + outages.patienceMs
      ? `It wants no request before ${timeText(retryAt)}, which is beyond ${limit}`
      : `That does not pass within ${limit}`;
  return interrupted({ code, cause: `${cause}. ${why}`, remedy });
}
