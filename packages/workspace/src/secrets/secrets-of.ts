import {
  Masker,
  onceEach,
  type Secret,
  type Secrets,
  secretsAmong,
  secretsFrom,
} from "@troupe/core";
import type { McpServer, Settings } from "@troupe/declarations";
import type { Environment } from "@troupe/exec";
import type { Credentials } from "@troupe/models";
import type { Declarations } from "../catalogue/read.js";
import { type Entries, envFilesIn } from "./env-files.js";

type Source = Environment | Entries;

const MOST_KEYS = 256;

/** Every provider's key that this process has been handed, the newest last. */
let handedKeys: Entries = [];

/** Masks these keys in all that this process does from now on. A host's keys are in no environment variable. */
export function maskKeys(credentials: Credentials): void {
  const fresh = keysIn(credentials).filter(([, key]) => !handedKeys.some(([, it]) => it === key));
  if (fresh.length > 0) handedKeys = [...handedKeys, ...fresh].slice(-MOST_KEYS);
}

/** A gateway may take its key in a custom header. Such a key is masked under the header's name. */
function keysIn(credentials: Credentials): Entries {
  const lines = (credentials.ANTHROPIC_CUSTOM_HEADERS ?? "").matchAll(/^ *([\w-]+) *: *(.*)$/gm);
  const headers = [...lines].map(([, name = "", value = ""]) => asVariable(name, value));
  return [...Object.entries(credentials), ...headers];
}

function asVariable(header: string, value: string) {
  const name = header
    .toUpperCase()
    .replace(/\W/g, "_")
    .replace(/AUTHORIZATION$/, "$&_TOKEN");
  return [name, value.replace(/^(Bearer|Basic) /i, "")] as const;
}

/** The literal values in a server's settings. A `.mcp.json` that git ignores often holds tokens in plain text. */
function writtenInto(server: McpServer): Entries {
  const entries =
    server.transport === "stdio"
      ? Object.entries(server.env)
      : Object.entries(server.headers).map((header) => asVariable(...header));
  return entries.filter(([, value]) => !value.includes("${"));
}

const NO_SERVERS = {};
const writtenIntoAll = onceEach(
  (servers: Record<string, McpServer>): Entries => Object.values(servers).flatMap(writtenInto),
);

/**
 * The secrets to mask for work in this place. Files are read again when they change, and a value removed from
 * them stays masked for the life of the result. Each environment object is read once, so pass a new copy if
 * it changes. `filesIn` lets the sessions that write in one commit share one scan of a folder.
 */
export function secretsOf(
  {
    declarations,
    workingCopy,
    env,
  }: { declarations: Declarations; workingCopy: string; env: Environment },
  { secrets: listed = [], mcpServers = NO_SERVERS }: Pick<Settings, "secrets" | "mcpServers">,
  filesIn = envFilesIn,
): Secrets {
  const written = writtenIntoAll(mcpServers);
  const folders = [...new Set([declarations.root, workingCopy])];
  let seen: Source[] = [];
  let masker = new Masker();
  return secretsFrom(() => {
    const sources = [
      handedKeys,
      ...folders.flatMap((it) => filesIn(it)),
      env,
      declarations.env,
      written,
    ];
    if (sources.length === seen.length && sources.every((it, n) => it === seen[n])) return masker;
    seen = sources;
    const byValue = new Map<string, Secret>();
    for (const secret of [...masker.secrets, ...sources.flatMap((it) => secretsIn(it, listed))])
      if (!byValue.has(secret.value)) byValue.set(secret.value, secret);
    masker = new Masker([...byValue.values()]);
    return masker;
  });
}

const found = new WeakMap<Source, { key: string; secrets: Secret[] }>();

function secretsIn(source: Source, listed: readonly string[]): Secret[] {
  const key = listed.join("=");
  const known = found.get(source);
  if (known?.key === key) return known.secrets;
  const secrets = secretsAmong(isEntries(source) ? source : Object.entries(source), listed);
  found.set(source, { key, secrets });
  return secrets;
}

const isEntries = (source: Source): source is Entries => Array.isArray(source);
