import { errorMessage } from "@troupe/core";
import { restrictionKind } from "../fields/restriction-keys.js";
import { type Checked, error, type Problem, quoted, START, warning } from "../problems/problem.js";
import { type DeclaredRuntimes, runtimeSettingsShape } from "../settings/runtime-schema.js";
import { locator, parseYaml } from "../yaml/parse.js";
import { isMapping } from "../yaml/source.js";

type Servers = NonNullable<DeclaredRuntimes["mcp_servers"]>;

const TYPES = [undefined, "stdio", "http", "streamable-http"];
/** Keys that Troupe ignores. A server that needs one may start in the wrong folder or be refused. */
const UNSUPPORTED = ["cwd", "envFile", "headersHelper", "oauth"];

/** A `.mcp.json`, as entries of `mcp_servers`. An invalid server does not affect the others. */
export function parseServers(text: string): Checked<Servers> {
  const { value: json, problems } = parseJson(text);
  if (problems.length > 0) return { problems };
  const listed = (json as { mcpServers?: unknown } | null)?.mcpServers;
  if (!isMapping(listed)) {
    const remedy = 'Write {"mcpServers": {"NAME": {"command": "PROGRAM"}}}.';
    return { problems: [error("missing_key", START, '"mcpServers" is missing.', remedy)] };
  }
  // JSON is YAML, whose parser knows the positions.
  const source = parseYaml(text, 1, () => []).value;
  const value: Servers = {};
  for (const [name, written] of Object.entries(listed)) {
    const entry: Record<string, unknown> = isMapping(written) ? { ...written } : {};
    if (entry.disabled === true || entry.enabled === false) continue;
    const at = source?.keyAt(["mcpServers", name]) ?? START;
    const server = serverOf(name, entry);
    if ("fault" in server) {
      const msg = `The server ${quoted(name)} is left out: ${server.fault}.`;
      problems.push(warning("not_imported", at, msg, server.remedy));
      continue;
    }
    Object.assign(value, server.declared);
    for (const key of UNSUPPORTED.filter((key) => key in entry)) {
      const msg = `The server ${quoted(name)} is used without its ${quoted(key)}.`;
      problems.push(warning("not_imported", at, msg, DECLARE));
    }
  }
  return { value, problems };
}

const DECLARE = 'Declare a server of this name under "mcp_servers" in nxs.yaml.';

function serverOf(
  name: string,
  entry: Record<string, unknown>,
): { declared: Servers } | { fault: string; remedy: string } {
  const { type, command, args, env, url, headers, timeout } = entry;
  if (!TYPES.some((known) => known === type)) {
    const remedy = 'If it speaks streamable HTTP too, give it that address and "type": "http".';
    return { fault: `the type ${quoted(String(type))} is not supported`, remedy };
  }
  const limit = Object.keys(entry).find(
    (key) => (restrictionKind(key) || /^includeTools$/i.test(key)) && !isEmptyDenial(key, entry),
  );
  if (limit) return { fault: `${quoted(limit)} would not bind`, remedy: DECLARE };
  const checked = runtimeSettingsShape.mcp_servers.safeParse({
    // Claude Code rewrites a server's name in this way in the names of its tools.
    [name.replace(/[^\w-]/g, "_")]: {
      ...(url ? { url, headers: asText(headers) } : { command, args, env: asText(env) }),
      timeout:
        typeof timeout === "number" && timeout >= 1000 ? `${Math.ceil(timeout / 1000)}s` : null,
    },
  });
  const [issue] = checked.error?.issues ?? [];
  if (!issue) return { declared: checked.data ?? {} };
  if (issue.code === "invalid_key")
    return { fault: "it cannot have this name", remedy: issue.issues[0]?.message ?? DECLARE };
  // The value is not shown: it may be a secret.
  const key = issue.path.slice(1).join(".");
  return { fault: key ? `its ${quoted(key)} is wrong` : "it is incomplete", remedy: issue.message };
}

const isEmptyDenial = (key: string, entry: Record<string, unknown>) =>
  restrictionKind(key) === "deny" && JSON.stringify(entry[key]) === "[]";

/** A port or a switch is often written with no quotes. */
function asText(variables: unknown): unknown {
  if (!isMapping(variables)) return variables;
  const text = (value: unknown) => (typeof value === "object" ? value : String(value));
  return Object.fromEntries(Object.entries(variables).map(([name, value]) => [name, text(value)]));
}

/** The parser's own message is not passed on, because it quotes the file. */
function parseJson(text: string): { value?: unknown; problems: Problem[] } {
  try {
    return { value: JSON.parse(text), problems: [] };
  } catch (cause) {
    const offset = Number(/at position (\d+)/.exec(errorMessage(cause))?.[1] ?? 0);
    const remedy = "Look for a comment, a missing quote, or a comma too many or too few.";
    const at = locator(text, 1)(offset);
    return { problems: [error("invalid_json", at, "This is not valid JSON.", remedy)] };
  }
}
