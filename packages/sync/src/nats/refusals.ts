import { JetStreamApiError } from "@nats-io/jetstream";
import { errors } from "@nats-io/transport-node";
import { errorCode, errorMessage, TroupeError } from "@troupe/core";
import type { Binding } from "@troupe/store";

export type ServerAddress = Omit<NonNullable<Binding["server"]>, "replicas">;

/** JetStream's own numbers for what it refuses. */
export const JETSTREAM = {
  accountIsFull: 10002,
  noPlaceInCluster: 10005,
  insufficientResources: 10023,
  tooManyStreams: 10027,
  offForAccount: 10039,
  noStorageLeft: 10047,
  messageTooLarge: 10054,
  subjectsOverlap: 10065,
  notClustered: 10074,
  storeFailed: 10077,
  sizeRequired: 10113,
  noLimitsForReplicas: 10120,
  sizeOverLimit: 10122,
};

const BIND = "nxs sync bind";
const WAYS_IN = `\`${BIND}\` takes --creds FILE, --token-file FILE, or --user NAME with --password-file FILE.`;
const LARGER_MESSAGES = "Allow messages of 1 MB, which is the default of max_payload.";

/**
 * A failure with the remedy for its cause. Only `server_unreachable` is worth another try at once: the other
 * codes need a person.
 */
export function explain(error: unknown, server: ServerAddress): TroupeError {
  if (error instanceof TroupeError) return error;
  const where = server.urls.join(", ");
  const causes = causesOf(error);
  const why = errorMessage(error) || "no answer";
  if (why.includes("does not support 'tls'")) {
    const msg = `${where} offers no TLS, so nothing was sent. Give the server a certificate. On a network that you trust, bind to nats://HOST with \`${BIND} --plain-text\` instead.`;
    return new TroupeError("refused", "server_without_tls", msg);
  }
  for (const cause of causes) {
    const remedy = remedyForRefusal(cause, server);
    if (!remedy) continue;
    const msg = `${where} refused this machine: ${errorMessage(cause)}. ${remedy}`;
    return new TroupeError("refused", "server_refused", msg);
  }
  const remedy = remedyForSilence(causes);
  const msg = `Cannot sync through ${where}: ${why.trim()}. ${remedy}`;
  return new TroupeError("conflict", "server_unreachable", msg, { cause: error });
}

const causesOf = (error: unknown): Error[] =>
  error instanceof Error ? [error, ...causesOf(error.cause)] : [];

function remedyForRefusal(error: Error, server: ServerAddress): string | undefined {
  if (error instanceof JetStreamApiError) return remedyInJetStream(error);
  if (error instanceof errors.PermissionViolationError) {
    return "Let its user publish to troupe.> and $JS.API.>, and subscribe to troupe.> and _INBOX.>.";
  }
  if (/authentication (expired|revoked)/i.test(error.message)) {
    return "Have its user or account issued anew, and replace the credentials file.";
  }
  if (/authorization violation/i.test(error.message)) {
    const { credentials, tokenFile, passwordFile } = server;
    const file = credentials ?? tokenFile ?? passwordFile;
    if (!file) return `It asks who this is. ${WAYS_IN}`;
    return `Check that ${file} is right for this server, and still valid. ${WAYS_IN}`;
  }
  if (/maximum .*(connections|subscriptions)/i.test(error.message)) {
    return "Raise that limit of the server or the account, or close other clients.";
  }
  return /max(imum |_)payload/i.test(error.message) ? LARGER_MESSAGES : undefined;
}

function remedyInJetStream({ code, status, message }: JetStreamApiError): string | undefined {
  switch (code) {
    case JETSTREAM.offForAccount:
      return "Enable JetStream for its user's account.";
    case JETSTREAM.tooManyStreams:
      return "A workspace needs two streams. Raise the account's limit, or delete others.";
    case JETSTREAM.notClustered:
      return "The server is in no cluster. Bind without --replicas.";
    case JETSTREAM.noPlaceInCluster:
      return "Bind with no more --replicas than there are servers that run and have storage free.";
    case JETSTREAM.noLimitsForReplicas:
      return "Bind with a number of --replicas that the account has limits for.";
    case JETSTREAM.accountIsFull:
    case JETSTREAM.insufficientResources:
    case JETSTREAM.noStorageLeft:
    case JETSTREAM.sizeOverLimit:
      return "Give the account or the server more storage for JetStream.";
    case JETSTREAM.messageTooLarge:
      return LARGER_MESSAGES;
    case JETSTREAM.subjectsOverlap:
      return "Another stream of the account takes subjects under troupe.>. Narrow it, or use another account.";
    case JETSTREAM.storeFailed:
      return /maximum/.test(message)
        ? "The workspace's stream is full. Raise its limit with `nats stream edit`: nothing is lost meanwhile."
        : undefined;
    default:
      return status === 400 ? "Check the account's JetStream settings." : undefined;
  }
}

function remedyForSilence(causes: Error[]): string {
  const said = causes.map((cause) => `${errorCode(cause)} ${cause.message}`).join("\n");
  if (/alert (bad certificate|certificate required)/i.test(said)) {
    return "It asks for a client certificate, which Troupe cannot give. Turn off `verify` in its tls block.";
  }
  if (said.includes("ERR_TLS_CERT_ALTNAME_INVALID"))
    return "Bind to a name that its certificate has.";
  if (/CERT_(HAS_EXPIRED|NOT_YET_VALID)/.test(said)) {
    return "Renew its certificate, or set this machine's clock.";
  }
  if (/certificate/i.test(said)) {
    return `Name the authority that signed its certificate with \`${BIND} --tls-ca FILE\`.`;
  }
  if (/jetstream is not enabled|no responders/i.test(said)) {
    return "Start nats-server with --jetstream. A cluster also says this while it elects a leader.";
  }
  // A server at its connection limit hangs up so soon that its error message is often lost.
  if (/EPIPE|ECONNRESET/.test(said)) {
    return "The server hung up. If it runs, it may be at its max_connections. Raise that limit.";
  }
  if (causes.some((cause) => cause instanceof JetStreamApiError)) {
    return "The server runs, but JetStream does not serve. Its log says why.";
  }
  return "Check that nats-server runs there, with JetStream on.";
}
