import Anthropic, { type ClientOptions } from "@anthropic-ai/sdk";
import { modelVariables } from "./credentials.js";

const clients = new WeakMap<object, ModelClient>();

/** Sessions that were handed the same credentials share a client, which lives as long as they do. */
export function clientFor(credentials: Record<string, string>): ModelClient {
  const client = clients.get(credentials) ?? new ModelClient(modelVariables(credentials));
  clients.set(credentials, client);
  return client;
}

export function baseUrl(variables: Record<string, string>): string {
  return variables.ANTHROPIC_BASE_URL ?? "https://api.anthropic.com";
}

/** A client that knows only the variables it is given: not the host's, and no file in HOME. */
export class ModelClient extends Anthropic {
  constructor(variables: Record<string, string>) {
    const apiKey = variables.ANTHROPIC_API_KEY ?? null;
    super({
      apiKey,
      authToken: apiKey === null ? (variables.ANTHROPIC_AUTH_TOKEN ?? null) : null,
      baseURL: baseUrl(variables),
      webhookKey: null,
      // The SDK would retry for each session apart, and unseen.
      maxRetries: 0,
      logLevel: "off",
      openTelemetry: false,
    });
    // Passed as an option, these would be merged with the headers in the host's environment.
    (this as unknown as { _options: ClientOptions })._options.defaultHeaders =
      customHeaders(variables);
  }

  protected override _shouldResolveDefaultCredentials(): boolean {
    return false;
  }
}

/** `ANTHROPIC_CUSTOM_HEADERS` holds one `Name: value` to a line. */
export function customHeaders(variables: Record<string, string>): Record<string, string> {
  const lines = (variables.ANTHROPIC_CUSTOM_HEADERS ?? "").matchAll(/^([^:\n]+):(.*)$/gm);
  return Object.fromEntries(
    [...lines].map(([, name = "", value = ""]) => [name.trim(), value.trim()]),
  );
}
