import type { APIError } from "@anthropic-ai/sdk";
import { errorMessage } from "@troupe/core";
import { type Refusal, rootCause } from "../model/failure.js";

/** The API has no error code for these, so the message is matched. Bedrock words a full context differently. */
const TOO_LONG = /(prompt|input) is too long|exceeds? (the )?context (limit|window)/i;
const UNPAID = /credit balance is too low|reached your (specified )?(workspace )?API usage limits/i;

/** An error in the middle of a stream has a type, but no status of its own. */
const STATUS_IN_STREAM: Record<string, number> = {
  invalid_request_error: 400,
  authentication_error: 401,
  billing_error: 402,
  permission_error: 403,
  not_found_error: 404,
  rate_limit_error: 429,
  api_error: 500,
  timeout_error: 504,
  overloaded_error: 529,
  validationException: 400,
  modelTimeoutException: 408,
  modelStreamErrorException: 424,
  throttlingException: 429,
  internalServerException: 500,
  serviceUnavailableException: 503,
};

/** Uses the error's fields rather than its class, since a cloud's SDK brings its own copy of the classes. */
export function refusalOf(error: unknown): Refusal {
  const { status, type, headers, errorCode, error: body } = Object(error) as Partial<APIError>;
  // Google wraps its error in a list, and Amazon does not wrap it at all.
  const outer = Object([body].flat()[0]);
  const said = String(outer.error?.message ?? outer.message ?? errorMessage(rootCause(error)));
  // A spend limit can come with a rate limit's status, and no waiting lifts it.
  const unpaid = Boolean(errorCode?.endsWith("spend_limit_reached")) || UNPAID.test(said);
  return { status: status ?? STATUS_IN_STREAM[type ?? ""], said, headers, unpaid };
}

/**
 * Whether the API will never accept the conversation unchanged. A request has no thinking settings, so an error
 * about thinking must be about a stored block, as after an upgrade or a move to another account.
 */
export function isUnsendable({ status, said }: Refusal): boolean {
  const objects = TOO_LONG.test(said) || /thinking|bound to a different conversation/i.test(said);
  return status === 413 || (status === 400 && objects);
}
