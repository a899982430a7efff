import type { z } from "zod";
import type { Connection } from "../domain/workflow.js";
import type { Checked } from "../problems/problem.js";
import { checkYaml, unreadKeys } from "../yaml/check.js";
import type { Path, YamlSource } from "../yaml/source.js";
import { DESCRIPTIVE } from "./reader.js";
import * as schemas from "./schema.js";

/** The keys of all kinds together. */
interface Declared {
  command?: string;
  args?: string[] | null;
  env?: Record<string, string> | null;
  workingDirectory?: string | null;
  timeoutMs?: number | null;
  idleTimeoutMs?: number | null;
  url?: string;
  baseUrl?: string;
  headers?: Record<string, string> | null;
}

/** For a kind of connection that Troupe does not support, only `kind` is read. */
export function parseConnection(source: YamlSource, path: Path): Checked<Connection> {
  const head = checkYaml(source, schemas.kindSchema, path);
  if (!head.value) return { problems: head.problems };
  const bare = { name: String(path.at(-1)), kind: head.value.kind, args: [], env: {} };
  const schema = schemaOf(bare.kind, source.keys(path));
  if (!schema) return { value: bare, problems: [] };

  const { value: declared, problems } = checkYaml(source, schema, path);
  problems.push(...unreadKeys(source, path, Object.keys(schema.shape), DESCRIPTIVE));
  if (!declared) return { problems };
  const value: Connection = {
    ...bare,
    command: declared.command,
    args: declared.args ?? [],
    env: declared.env ?? {},
    workingDirectory: declared.workingDirectory ?? undefined,
    timeoutMs: declared.timeoutMs ?? declared.idleTimeoutMs ?? undefined,
    url: declared.url ?? declared.baseUrl,
    headers: declared.headers ?? undefined,
  };
  return { value, problems };
}

function schemaOf(
  kind: string,
  keys: string[],
): (z.ZodType<Declared> & { shape: object }) | undefined {
  if (kind === "cli") return schemas.cliConnectionSchema;
  if (kind === "rest") return schemas.restConnectionSchema;
  if (kind !== "mcp") return undefined;
  return keys.includes("url") ? schemas.httpConnectionSchema : schemas.stdioConnectionSchema;
}
