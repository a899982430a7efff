import { APIError } from "@anthropic-ai/sdk";
import { toolTexts } from "@troupe/composer";
import { errorMessage } from "@troupe/core";
import { baseUrl, customHeaders } from "./client.js";
import { hasCredentials } from "./credentials.js";
import type { TurnOutcome } from "./turn.js";

type Variables = Record<string, string>;

const LONGEST_CAUSE = 300;
const CONTEXT_FULL = /prompt is too long|exceeds? (the )?context (limit|window)/i;

function interrupted(code: string, cause: string, remedy: string): TurnOutcome {
  return { kind: "interrupted", code, msg: `${cause}. ${remedy}, then run \`nxc resume\`.` };
}

const keyName = (variables: Variables) =>
  variables.ANTHROPIC_API_KEY ? "ANTHROPIC_API_KEY" : "ANTHROPIC_AUTH_TOKEN";

/** Why no request can be made with these variables, if none can. */
export function checkVariables(variables: Variables): TurnOutcome | undefined {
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
  return undefined;
}

/** What a failed request means for the turn. The message never holds a credential. */
export function explainFailure(error: unknown, model: string, variables: Variables): TurnOutcome {
  const status = error instanceof APIError ? error.status : undefined;
  const said = rootCause(error);
  if (status === 413 || (status === 400 && CONTEXT_FULL.test(said))) {
    return { kind: "stuck", reason: toolTexts.response.contextFull };
  }
  const detail = redact(said, variables)
    .replace(/[\s\p{Cc}]+/gu, " ")
    .slice(0, LONGEST_CAUSE);
  const server = new URL(baseUrl(variables)).origin;
  const key = keyName(variables);
  const because = (code: string, cause: string, remedy: string) =>
    interrupted(code, `${cause} (${status ? `${status}: ` : ""}${detail})`, remedy);

  switch (status) {
    case 401:
      return because("model_key_refused", `${server} refused the key`, `Correct ${key}`);
    case 403:
      return because(
        "model_forbidden",
        `${server} denied access to ${model}`,
        `Check what ${key} may use`,
      );
    case 404:
      return because(
        "model_not_found",
        `${server} has no model ${model}`,
        "Check the model's name and ANTHROPIC_BASE_URL",
      );
    case 429:
      return because("model_rate_limited", `${server} is limiting requests`, "Wait a while");
    case undefined:
      return because(
        "model_unreachable",
        `No complete response came from ${server}`,
        "Check the network and ANTHROPIC_BASE_URL",
      );
    default:
      return status >= 500
        ? because("model_unavailable", `${server} is overloaded or down`, "Wait a while")
        : because(
            "model_request_rejected",
            `${server} rejected the request`,
            "Correct what it names",
          );
  }
}

/** The API's own words, or the innermost cause, which is the one that names the failing call. */
function rootCause(error: unknown): string {
  if (error instanceof APIError && error.apiMessage) return String(error.apiMessage);
  return (
    (error instanceof Error && error.cause ? rootCause(error.cause) : "") || errorMessage(error)
  );
}

/** A gateway may quote the request's headers in its error. */
function redact(text: string, variables: Variables): string {
  const secrets = [
    variables.ANTHROPIC_API_KEY,
    variables.ANTHROPIC_AUTH_TOKEN,
    new URL(baseUrl(variables)).password,
    ...Object.values(customHeaders(variables)),
  ];
  return secrets.reduce<string>((rest, s) => (s ? rest.replaceAll(s, "[hidden]") : rest), text);
}
