import { type Request, respond } from "../actors/model.js";
import { type RunningTurn, runningTurns } from "../world/turn.js";

/** As much of the SDK's stream as the runtime uses. */
function stream(request: Request, { signal }: { signal: AbortSignal }) {
  let listener = (_event: { type: string }, _soFar: unknown) => {};
  const onStart = (soFar: unknown) => listener({ type: "message_start" }, soFar);
  return {
    on(_: "streamEvent", listen: typeof listener) {
      listener = listen;
    },
    finalMessage: () => respond(runningTurns.get(signal) as RunningTurn, request, signal, onStart),
  };
}

export const clientFor = () => ({ messages: { stream } });
