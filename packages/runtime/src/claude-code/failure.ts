import { interrupted, lastLines, withoutSecrets } from "../interruption.js";
import type { TurnOutcome } from "../turn.js";

/** Claude Code's names for a failed request, and the codes that the built-in runtime gives the same. */
const CODES: Record<string, string> = {
  authentication_failed: "model_key_refused",
  billing_error: "model_billing",
  model_not_found: "model_not_found",
  invalid_request: "model_request_rejected",
  rate_limit: "model_rate_limited",
  overloaded: "model_unavailable",
  server_error: "model_unavailable",
};

export const codeOf = (error = ""): string => CODES[error] ?? "runtime_failed";

/** `said` is in Claude Code's words, which may quote a gateway that quotes the key. */
export function failure(
  code: string,
  said: string,
  variables: Record<string, string>,
): TurnOutcome {
  const { ANTHROPIC_API_KEY: key, ANTHROPIC_AUTH_TOKEN: token } = variables;
  const quote = lastLines(withoutSecrets(said, [key, token]));
  const remedy =
    code === "model_key_refused" ? "Correct the key" : "Put that right or wait a while";
  return interrupted(code, `Claude Code could not go on${quote}`, remedy);
}
