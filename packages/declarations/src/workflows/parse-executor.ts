import type { z } from "zod";
import type { Executor, ParallelWork, Reliability, Work } from "../domain/workflow.js";
import { quoted } from "../problems/problem.js";
import type { Path } from "../yaml/source.js";
import {
  parseArgument,
  parseCheck,
  parseData,
  parseFields,
  parseOnlyPath,
  parseOperand,
} from "./parse-value.js";
import type { WorkflowReader } from "./reader.js";
import * as schemas from "./schema.js";

const DEFAULT_DELAY_MS = 1000;
const DEFAULT_LONGEST_DELAY_MS = 60_000;

type Parser = (reader: WorkflowReader, at: Path) => Work | undefined;

function parser<T extends object>(
  schema: z.ZodType<T> & { shape: object },
  parse: (declared: T, reader: WorkflowReader, at: Path) => Work | undefined,
): Parser {
  return (reader, at) => {
    const inner = "use" in schema.shape ? Object.keys(schemas.useSchema.shape) : [];
    const declared = reader.checkKeys(schema, at, { inner });
    return declared && parse(declared, reader, at);
  };
}

const PARSERS: Record<string, Parser> = {
  noop: parser(schemas.executorSchema, () => ({ kind: "noop" })),
  human: parser(schemas.executorSchema, () => ({ kind: "human" })),
  cli: parser(schemas.cliSchema, parseCli),
  script: parser(schemas.runScriptSchema, (script, reader, at) => ({
    kind: "script",
    subject: reader.refer("script", script.subject, [...at, "subject"]),
    ...programKeys(script, reader, at),
  })),
  persona: parser(schemas.personaSchema, ({ to, message }, reader, at) => ({
    kind: "persona",
    to: parseOperand(reader, to, [...at, "to"]),
    message: parseOperand(reader, message, [...at, "message"]),
  })),
  mcp: parser(schemas.mcpSchema, (mcp, reader, at) => {
    const key = mcp.map ? "map" : "arguments";
    const map = mcp[key] ? parseFields(reader, mcp[key], [...at, key]) : undefined;
    const connection = reader.refer("mcp", mcp.connection, [...at, "connection"]);
    return { kind: "mcp", connection, tool: mcp.tool, map };
  }),
  rest: parser(schemas.restSchema, parseRest),
  workflow: parser(schemas.childSchema, parseChild),
  parallel: parser(schemas.parallelSchema, parseParallel),
};

const parseUse = parser(schemas.useCapabilitySchema, ({ capability }, reader, at) => ({
  kind: "capability",
  id: reader.refer("capability", capability, [...at, "capability"]),
}));

export function parseExecutor(reader: WorkflowReader, at: Path): Executor | undefined {
  const keys = reader.source.keys(at);
  const work = keys.includes("capability") ? parseUse(reader, at) : parseWork(reader, at);
  const evidence = keys.includes("evidence")
    ? reader.checkKeys(schemas.evidenceSchema, [...at, "evidence"])
    : undefined;
  return work && withReliability({ ...work, evidence }, reader, at);
}

function parseWork(reader: WorkflowReader, at: Path): Work | undefined {
  const kind = reader.check(schemas.kindSchema, at)?.kind;
  if (kind === undefined) return undefined;
  if (Object.hasOwn(PARSERS, kind)) return PARSERS[kind]?.(reader, at);
  const remedy = `Use one of ${Object.keys(PARSERS).join(", ")}.`;
  return reader.reportUnsupported(`the executor ${quoted(kind)}`, at, remedy);
}

/** The executor under the `reliability` of `owner`, unless it has one of its own. */
export function withReliability(executor: Executor, reader: WorkflowReader, owner: Path): Executor {
  if (!reader.source.keys(owner).includes("reliability")) return executor;
  const at = [...owner, "reliability"];
  const { timeoutMs, retry: given } = reader.checkKeys(schemas.reliabilitySchema, at) ?? {};
  const retry = given ? reader.checkKeys(schemas.retrySchema, [...at, "retry"]) : undefined;
  const initialDelayMs = retry?.initialDelayMs ?? DEFAULT_DELAY_MS;
  const reliability: Reliability = {
    timeoutMs: timeoutMs ?? undefined,
    maxAttempts: retry?.maxAttempts ?? 1,
    backoff: retry?.backoff ?? "none",
    initialDelayMs,
    maxDelayMs: retry?.maxDelayMs ?? Math.max(initialDelayMs, DEFAULT_LONGEST_DELAY_MS),
    retryOn: retry?.retryOn ?? ["timeout", "transient_error", "rate_limited"],
  };
  return { reliability, ...executor };
}

function programKeys(declared: schemas.DeclaredProgram, reader: WorkflowReader, at: Path) {
  const { args, env, workingDirectory, treatNonZeroAsFailure } = declared;
  const word = (value: unknown, ...keys: Path) => parseArgument(reader, value, [...at, ...keys]);
  const variables = Object.entries(env ?? {}).map(([key, it]) => [key, word(it, "env", key)]);
  return {
    args: (args ?? []).map((arg, index) => word(arg, "args", index)),
    treatNonZeroAsFailure: treatNonZeroAsFailure ?? true,
    ...(workingDirectory && { workingDirectory: word(workingDirectory, "workingDirectory") }),
    ...(env && { env: Object.fromEntries(variables) }),
  };
}

function parseCli(cli: z.infer<typeof schemas.cliSchema>, reader: WorkflowReader, at: Path) {
  const keys = { kind: "cli" as const, ...programKeys(cli, reader, at) };
  const connection = cli.connection
    ? reader.refer("cli", cli.connection, [...at, "connection"])
    : undefined;
  const where = [...at, "command"];
  if (!cli.command) {
    if (connection) return { ...keys, connection };
    const remedy = 'Add "command:" with a program, or "connection:" with a name.';
    return reader.reportError("missing_key", at, "This executor names no program.", remedy);
  }
  const [program, ...leading] = Array.isArray(cli.command)
    ? cli.command.map((word, index) => parseArgument(reader, word, [...where, index]))
    : [parseArgument(reader, cli.command, where)];
  if (program && "literal" in program) {
    const command = String(program.literal);
    return { ...keys, connection, command, args: [...leading, ...keys.args] };
  }
  const remedy = "Name the program, and pass the path as an argument.";
  return reader.reportUnsupported("a program that is chosen by a path", where, remedy);
}

function parseRest(rest: z.infer<typeof schemas.restSchema>, reader: WorkflowReader, at: Path) {
  const fields = (key: "query" | "headers") =>
    rest[key] ? parseFields(reader, rest[key], [...at, key]) : undefined;
  if (/\{\{|^\$\./.test(rest.path)) {
    const remedy = "Write {name}, which is taken from the arguments, the context or the input.";
    reader.reportUnsupported(`the address ${quoted(rest.path)}`, [...at, "path"], remedy);
  }
  return {
    kind: "rest" as const,
    connection: reader.refer("rest", rest.connection, [...at, "connection"]),
    method: rest.method?.toUpperCase() ?? "GET",
    path: rest.path,
    query: fields("query"),
    headers: fields("headers"),
    body: rest.body === undefined ? undefined : parseData(reader, rest.body, [...at, "body"]),
  };
}

function parseChild(child: z.infer<typeof schemas.childSchema>, reader: WorkflowReader, at: Path) {
  const common = {
    kind: "workflow" as const,
    definitionId: reader.refer("workflow", child.definitionId, [...at, "definitionId"]),
    ...(child.repoRoot && { repoRoot: parseData(reader, child.repoRoot, [...at, "repoRoot"]) }),
  };
  if (!child.use)
    return { ...common, input: parseFields(reader, child.input ?? {}, [...at, "input"]) };
  if (child.input) {
    const remedy = 'Move its values to "use.inputs".';
    reader.reportUnsupported('"input" beside "use"', [...at, "input"], remedy);
  }
  const { inputs, outputs } = reader.checkKeys(schemas.useSchema, [...at, "use"]) ?? {};
  const bound = Object.entries(outputs ?? {}).map(([path, key]) => [path.split(".")[2], key]);
  const input = parseFields(reader, inputs ?? {}, [...at, "use", "inputs"]);
  return { ...common, input, outputs: Object.fromEntries(bound) };
}

function parseParallel(
  parallel: z.infer<typeof schemas.parallelSchema>,
  reader: WorkflowReader,
  at: Path,
): ParallelWork | undefined {
  const branches = parseBranches(reader, [...at, "branches"], Array.isArray(parallel.branches));
  const join = parallel.join ?? "all";
  return (
    branches && {
      kind: "parallel",
      branches,
      join: join === "all" ? join : join === "any" ? { atLeast: 1 } : parseQuorum(reader, at),
      maxConcurrency: parallel.max_concurrency ?? undefined,
      bails: parallel.on_branch_failure !== "continue",
      totalTimeoutMs: parallel.total_timeout_ms ?? undefined,
    }
  );
}

function parseBranches(reader: WorkflowReader, at: Path, isList: boolean) {
  if (isList) return reader.source.items(at).flatMap((it) => parseExecutor(reader, it) ?? []);
  const declared = reader.checkKeys(schemas.forEachSchema, at);
  if (!declared) return undefined;
  const forEach = parseOnlyPath(reader, declared.for_each, [...at, "for_each"]);
  const each = parseExecutor(reader, [...at, "do"]);
  // Here `$.value` is short for `$.branch.value`. What stands in quotes is text.
  const filter = declared.where?.replace(
    /('[^']*'|"[^"]*")|\$\.(?=(?:value|index)\b)/g,
    (_, text) => text ?? "$.branch.",
  );
  const where = filter === undefined ? undefined : parseCheck(reader, filter, [...at, "where"]);
  return each && { forEach, where, do: each };
}

function parseQuorum(reader: WorkflowReader, owner: Path): ParallelWork["join"] {
  const at = [...owner, "join"];
  const { at_least: atLeast, percent } = reader.checkKeys(schemas.quorumSchema, at) ?? {};
  if (atLeast !== undefined && percent === undefined) return { atLeast };
  if (percent !== undefined && atLeast === undefined) return { percent };
  const remedy = "Write all, any, {at_least: N} or {percent: P}.";
  return reader.reportUnsupported("a join of this form", at, remedy) ?? "all";
}
