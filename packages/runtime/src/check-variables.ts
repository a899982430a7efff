import { baseUrl, customHeaders } from "./client.js";
import { hasCredentials } from "./credentials.js";
import { interrupted } from "./interruption.js";
import type { TurnOutcome } from "./turn.js";

export const keyName = (variables: Record<string, string>) =>
  variables.ANTHROPIC_API_KEY ? "ANTHROPIC_API_KEY" : "ANTHROPIC_AUTH_TOKEN";

/** Why no request can be made with these variables, if none can. */
export function checkVariables(variables: Record<string, string>): TurnOutcome | undefined {
  if (!hasCredentials(variables)) {
    return interrupted("no_credentials", "There is no key for the model", "Set ANTHROPIC_API_KEY");
  }
  const key = keyName(variables);
  if (/[^ -~]/.test(variables[key] ?? "")) {
    const cause = `${key} holds a line break or another character that no key has`;
    return interrupted("model_key_refused", cause, "Set it again");
  }
  const url = baseUrl(variables);
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) {
    const cause = "ANTHROPIC_BASE_URL is not an http or https URL";
    return interrupted("model_unreachable", cause, "Correct or unset it");
  }
  try {
    new Headers(customHeaders(variables));
  } catch {
    const cause = "ANTHROPIC_CUSTOM_HEADERS holds a name or a value that HTTP does not allow";
    return interrupted("model_request_rejected", cause, "Correct or unset it");
  }
  return undefined;
}
