import { readFileSync } from "node:fs";
import { BlockList, isIPv6 } from "node:net";
import { checkServerIdentity, type PeerCertificate } from "node:tls";
import {
  connect,
  credsAuthenticator,
  type NatsConnection,
  tokenAuthenticator,
  usernamePasswordAuthenticator,
} from "@nats-io/transport-node";
import { errorCode, TroupeError } from "@troupe/core";
import { explain, type ServerAddress } from "./refusals.js";

const CONNECT_MS = 2000;

/** It does not reconnect by itself: whoever uses it starts again from a stored position. */
export async function connectTo(server: ServerAddress): Promise<NatsConnection> {
  const options = connectionOptions(server);
  try {
    return await connect(options);
  } catch (error) {
    throw explain(error, server);
  }
}

/** TLS is required of all the servers if one is beyond loopback, unless plain text was chosen. */
export function connectionOptions(server: ServerAddress) {
  const { urls, tlsCa, plainText } = server;
  const isLocal = urls.map(hostOf).every(isLoopback);
  const asksForTls = tlsCa !== undefined || urls.some((url) => url.startsWith("tls:"));
  return {
    servers: urls.map((url) => new URL(url).host),
    name: "troupe",
    timeout: CONNECT_MS,
    reconnect: false,
    // A server that the cluster announces could be anywhere, so only those named are used.
    ignoreClusterUpdates: true,
    // Otherwise the client would resolve "localhost" through DNS, and not through the system's resolver.
    resolve: !isLocal,
    noEcho: true,
    ...((asksForTls || !(isLocal || plainText)) && { tls: tlsOptions(server) }),
    authenticator: authenticatorsFor(server),
  };
}

const hostOf = (url: string) => new URL(url).hostname.replace(/^\[|\]$/g, "");

/** `localhost` is the only host name that counts, since any other can later resolve to another address. */
function isLoopback(host: string): boolean {
  const loopback = new BlockList();
  loopback.addSubnet("127.0.0.0", 8);
  loopback.addAddress("::1", "ipv6");
  return host.toLowerCase() === "localhost" || loopback.check(host, isIPv6(host) ? "ipv6" : "ipv4");
}

function tlsOptions({ urls, tlsCa }: ServerAddress) {
  const hosts = urls.map(hostOf);
  return {
    ...(tlsCa !== undefined && { ca: readNamed(tlsCa, "--tls-ca") }),
    // By default the client checks the certificate of a server given by IP address against the name "localhost".
    checkServerIdentity(_name: string, certificate: PeerCertificate) {
      const mismatches = hosts.map((host) => checkServerIdentity(host, certificate));
      return mismatches.includes(undefined) ? undefined : mismatches[0];
    },
    rejectUnauthorized: true,
  };
}

/** The files are read for each connection, so a secret can be replaced while a daemon runs. */
function authenticatorsFor({ credentials, tokenFile, user, passwordFile }: ServerAddress) {
  if (credentials !== undefined) return [authenticatorFrom(credentials)];
  if (tokenFile !== undefined) return [tokenAuthenticator(secretIn(tokenFile, "--token-file"))];
  if (user === undefined || passwordFile === undefined) return [];
  return [usernamePasswordAuthenticator(user, secretIn(passwordFile, "--password-file"))];
}

/** Errors do not quote the path, since the secret itself may have been typed in its place. */
function secretIn(file: string, flag: string): string {
  const named = `The file of ${flag}`;
  const secret = readNamed(file, flag, named).trim();
  if (/^.+$/.test(secret)) return secret;
  const msg = `${named} must hold the secret alone, on one line.`;
  throw new TroupeError("validation", "invalid_credentials_file", msg);
}

function authenticatorFrom(file: string) {
  // The client's parser knows neither a byte order mark nor carriage returns.
  const text = readNamed(file, "--creds").replace(/^\uFEFF|\r/g, "");
  const authenticator = credsAuthenticator(Buffer.from(`${text}\n`));
  try {
    authenticator("");
    return authenticator;
  } catch {
    const msg = `${file} is not a NATS credentials file, which holds a user's JWT and seed.`;
    throw new TroupeError("validation", "invalid_credentials_file", msg);
  }
}

function readNamed(file: string, flag: string, named = file): string {
  try {
    const bytes = readFileSync(file);
    // Windows PowerShell writes UTF-16.
    return bytes.toString(bytes[0] === 0xff && bytes[1] === 0xfe ? "utf16le" : "utf8");
  } catch (error) {
    const msg = `${named} cannot be read (${errorCode(error)}). Name another with \`nxs sync bind ${flag}\`.`;
    throw new TroupeError("validation", "unreadable_file", msg);
  }
}
