// Turns a transition's executor into the work that has to be done, with every path filled in.

import type { Ids } from "@troupe/core";
import type { Executor, ParallelWork, RestWork, Transition, Value } from "@troupe/declarations";
import { isKept } from "./guards.js";
import type {
  Branch,
  Call,
  Execution,
  Instance,
  ProgramCall,
  RestCall,
  Values,
} from "./instance.js";
import { Refused, refusalOf } from "./refusal.js";
import {
  asNull,
  asRefusal,
  asText,
  evaluate,
  fillIn,
  pathsIn,
  pathText,
  type Scope,
  Unset,
  valueAt,
} from "./scope.js";
import { checkSize, MAX_CONTEXT_BYTES } from "./validation.js";

const MOST_BRANCHES = 1000;
/** Bounds forks within the children of forks. */
const MOST_BRANCHES_IN_ALL = 10_000;
const FEWEST_TO_NEED_A_LIMIT = 10;

export type Plan = Pick<Execution, "task" | "branches" | "deadline">;

interface Surroundings {
  scope: Scope;
  ids: Ids;
  unread: ProgramCall["unread"];
}

/** The work that must finish before the transition can fire, if any. */
export function planOf(
  transition: Transition,
  { parent }: Instance,
  scope: Scope,
  { ids, now }: { ids: Ids; now: number },
): Plan | undefined {
  const { executor } = transition;
  const around = { scope, ids, unread: unreadBy(transition) };
  if (executor.kind === "parallel") {
    const { totalTimeoutMs } = executor;
    const deadline = totalTimeoutMs && now + totalTimeoutMs;
    return { ...forkOf(executor, around, parent?.width ?? 1), deadline };
  }
  const task = callOf(executor, around);
  if (task) checkSize(task, "What the executor is given", MAX_CONTEXT_BYTES);
  return task && { task, deadline: deadlineOf(task, now) };
}

/**
 * Only a child or a persona gets a deadline, since a process times its own attempts. For these two, a retry
 * just means waiting longer.
 */
export function deadlineOf({ kind, reliability }: Call, now: number): number | undefined {
  if (!reliability?.timeoutMs || (kind !== "workflow" && kind !== "persona")) return undefined;
  const { timeoutMs, maxAttempts, retryOn } = reliability;
  return now + timeoutMs * (retryOn.includes("timeout") ? maxAttempts : 1);
}

/** What an executor with nothing to run yields. */
export const outputOfNothing = ({ kind }: Executor, args: Values): Values =>
  kind === "human" ? args : {};

function forkOf(fork: ParallelWork & Executor, around: Surroundings, width: number): Plan {
  const { join, maxConcurrency, bails, reliability } = fork;
  const forked = branchesOf(fork, around.scope);
  const n = forked.length;
  if (n > MOST_BRANCHES || n * width > MOST_BRANCHES_IN_ALL) {
    const message = `There would be ${n} branches. The limit is ${MOST_BRANCHES}, and ${MOST_BRANCHES_IN_ALL} when multiplied by those of its parents.`;
    throw new Refused("LIMIT_EXCEEDED", message);
  }
  if (n >= FEWEST_TO_NEED_A_LIMIT && !maxConcurrency) {
    const message = `There would be ${n} branches, and ${FEWEST_TO_NEED_A_LIMIT} or more need max_concurrency. Nothing was run.`;
    throw new Refused("EXECUTOR_FAILED", message);
  }

  const calls: (Call | null)[] = forked.map(() => null);
  let bytes = 0;
  const branches = forked.map(({ executor, scope }, index): Branch => {
    const failure = refusalOf(() => {
      calls[index] = callOf({ reliability, ...executor }, { ...around, scope }) ?? null;
    });
    bytes = checkSize(calls[index], "What the branches are given", 4 * MAX_CONTEXT_BYTES, bytes);
    if (failure) return { status: "ended", failure };
    if (calls[index]) return { status: "queued" };
    return { status: "ended", output: outputOfNothing(executor, scope.arguments) };
  });
  const quorum = join === "all" ? n : "atLeast" in join ? join.atLeast : (join.percent * n) / 100;
  const needed = n === 0 ? 0 : Math.ceil(quorum);
  return {
    task: { kind: "parallel", calls, needed, atOnce: maxConcurrency ?? n, bails },
    branches,
  };
}

function branchesOf({ branches }: ParallelWork, scope: Scope) {
  if (Array.isArray(branches)) return branches.map((executor) => ({ executor, scope }));
  const list = valueAt(scope, branches.forEach);
  if (!Array.isArray(list)) {
    const message = `for_each needs a list at ${pathText(branches.forEach)}. Nothing was run.`;
    throw new Refused("EXECUTOR_FAILED", message);
  }
  const { where, do: executor } = branches;
  const scopeFor = (value: unknown, index: number) => ({ ...scope, branch: { value, index } });
  return list
    .filter((value, index) => !where || isKept(where, scopeFor(value, index)))
    .map((value, index) => ({ executor, scope: scopeFor(value, index) }));
}

function callOf(executor: Executor, { scope, ids, unread }: Surroundings): Call | undefined {
  const { reliability } = executor;
  const text = (value: Value) => textOf(value, scope);
  switch (executor.kind) {
    case "noop":
    case "human":
      return undefined;
    case "cli":
    case "script": {
      const { args, env, workingDirectory, evidence: _, ...rest } = executor;
      // A script takes JSON, in which null is a value. Another program would read it as the text "null".
      const word =
        rest.kind === "cli" ? text : (it: Value) => asText(evaluate(it, scope, asRefusal));
      const variables = Object.entries(env ?? {}).map(([name, value]) => [name, word(value)]);
      return {
        ...rest,
        args: args.filter((arg) => !isLeftOut(arg, scope)).map(word),
        workingDirectory: workingDirectory && text(workingDirectory),
        env: env && Object.fromEntries(variables),
        unread,
      };
    }
    case "persona": {
      const { to, message } = executor;
      const filled = "literal" in message ? fillIn(text(message), scope) : text(message);
      return { kind: "persona", to: text(to), message: filled, reliability };
    }
    case "mcp": {
      const { kind, connection, tool, map } = executor;
      const args = map ? fieldsOf(map, scope) : scope.arguments;
      return { kind, connection, tool, arguments: args, reliability };
    }
    case "rest":
      return { ...requestOf(executor, scope), reliability };
    case "workflow": {
      const { kind, definitionId, outputs } = executor;
      const input = evaluate(executor.input, scope, outputs ? asNull : asRefusal) as Values;
      const repoRoot = executor.repoRoot && text(executor.repoRoot);
      return { kind, child: ids("workflow"), definitionId, input, outputs, repoRoot, reliability };
    }
    case "parallel":
    case "capability":
      throw new Error(`Linking has left a ${executor.kind} where a single call belongs`);
  }
}

const isLeftOut = (value: Value, scope: Scope) =>
  "optional" in value && evaluate(value, scope, asRefusal) === undefined;

function textOf(value: Value, scope: Scope): string {
  const result = evaluate(value, scope, asRefusal);
  return asText(result === null && "path" in value ? asRefusal(value.path) : (result ?? null));
}

const fieldsOf = (fields: Value | undefined, scope: Scope) =>
  (fields ? evaluate(fields, scope, asRefusal) : {}) as Values;

function requestOf(rest: RestWork, scope: Scope): RestCall {
  const { kind, connection, method } = rest;
  const path = rest.path.replace(/\{([^{}]+)\}/g, (_, name: string) => {
    const value = [scope.arguments, scope.context, scope.workflow.input]
      .map((values) => valueAt(values, [name]))
      .find((it) => it !== undefined && it !== null);
    if (value === undefined) throw new Unset(`{${name}}`);
    const text = asText(value).toWellFormed();
    // An empty value, `.` or `..` would change the URL's path, and escaping does not prevent that.
    if (!/^\.{0,2}$/.test(text)) return encodeURIComponent(text);
    throw new Refused("EXECUTOR_FAILED", `{${name}} cannot be "${text}". Nothing was sent.`);
  });
  const pairsOf = (fields: Value | undefined) =>
    Object.entries(fieldsOf(fields, scope)).flatMap(([name, values]) =>
      [values]
        .flat()
        .flatMap((it): [string, string][] => (it === null ? [] : [[name, asText(it)]])),
    );
  const [query, headers] = [pairsOf(rest.query), Object.fromEntries(pairsOf(rest.headers))];
  const body = rest.body && evaluate(rest.body, scope, asRefusal);
  return { kind, connection, method, path, query, headers, body };
}

/** The streams of a program that no output and no branch of the transition looks at. */
function unreadBy({ executor, output, branches }: Transition): ProgramCall["unread"] {
  const conditions = branches.flatMap(({ when }) =>
    when.kind === "expr" ? [when.left, when.right] : [],
  );
  const prefix = executor.kind === "parallel" ? ["output", "branches", "*", "output"] : ["output"];
  const paths = [...output.map(({ value }) => value), ...conditions].flatMap(pathsIn);
  const reads = (key: string) =>
    paths.some((path) =>
      [...prefix, key].every((step, at) => step === "*" || (path[at] ?? step) === step),
    );
  return [
    ...(reads("stdout") || reads("json") ? [] : (["stdout"] as const)),
    ...(reads("stderr") ? [] : (["stderr"] as const)),
  ];
}
