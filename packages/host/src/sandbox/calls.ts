// In the sandbox the workspace's state is hidden, so `nxc`, `nxf` and `nxm` ask the host. Each sandbox has
// a socket of its own, and that alone says who is calling.

import { once } from "node:events";
import { createServer, type Socket } from "node:net";
import { createInterface } from "node:readline";
import { errorMessage, TroupeError } from "@troupe/core";
import {
  Binder,
  boardApi,
  chatApi,
  memoryApi,
  rulesApi,
  teamApi,
  usageApi,
  workApi,
  workflowsApi,
} from "@troupe/services";
import type { WorkflowPowers } from "@troupe/services/workflows/callers";
import type { OpenWorkspace } from "@troupe/workspace";

const MOST_BYTES = 8 * 1024 * 1024;

type Method = (...args: unknown[]) => unknown;

type Context = OpenWorkspace & ReturnType<WorkflowPowers["senderFor"]>;

/** None of these runs a program outside a sandbox, or reads or writes a file that its caller names. */
function methodsFor(context: Context): Map<string, Method> {
  const calls = { checkOpen() {}, async afterCall() {} };
  const bind = new Binder({ ...context, cwd: context.workingCopy }, calls);
  const { list, check, prime, prompt } = teamApi(bind);
  const { runs, ...work } = workApi(bind);
  const { migrate: _, ...memory } = memoryApi(bind);
  const rules = rulesApi(bind);

  const groups = {
    "": { ...chatApi(bind), ...work, ...usageApi(bind), list, check, prime, prompt },
    "runs.": runs,
    "board.": boardApi(bind),
    "memory.": memory,
    "rules.": { list: rules.list, show: rules.show, search: rules.search },
    "workflows.": workflowsFor(context, calls),
  };
  return new Map(
    Object.entries(groups).flatMap(([prefix, group]) =>
      Object.entries(group).map(([name, method]) => [prefix + name, method as Method] as const),
    ),
  );
}

/** A workflow's programs run in the sandbox of the session that moves it. A step's command has no session. */
function workflowsFor(context: Context, calls: Binder<Context>["calls"]) {
  const { caller, storage } = context;
  if (caller.kind !== "session") return {};
  // The host outlasts an edit of the workflows, so each sandbox loads them anew.
  const declarations = { ...context.declarations };
  const filesAsOf = storage.store.operations.load(caller.operation).operation.openedAt;
  return workflowsApi(new Binder({ ...context, declarations, filesAsOf }, calls));
}

/** A caller sends one line of JSON. It gets a line for each item of a stream, and then the result or the error. */
export async function serveCalls(socket: string, contextOf: () => Context) {
  const callers = new Set<Socket>();
  let methods: Map<string, Method> | undefined;

  async function answer(caller: Socket, line: string): Promise<void> {
    const send = (value: object) => caller.write(`${JSON.stringify(value)}\n`);
    const gone = new AbortController();
    caller.once("close", () => gone.abort());
    try {
      const { method, args } = JSON.parse(line) as { method: string; args: unknown[] };
      methods ??= methodsFor(contextOf());
      const result = await (methods.get(method) ?? refuse)(...args.map((it) => revived(it, gone)));
      if (!isStream(result)) send({ result });
      else {
        for await (const item of result) send({ item });
        send({});
      }
    } catch (error) {
      const { kind, code, message, diagnostics } =
        error instanceof TroupeError
          ? error
          : new TroupeError("internal", "unexpected", errorMessage(error));
      send({ error: { kind, code, message, diagnostics } });
    }
    caller.end();
  }

  const server = createServer((caller) => {
    callers.add(caller);
    caller.once("close", () => callers.delete(caller));
    caller.on("data", () => caller.bytesRead > MOST_BYTES && caller.destroy());
    createInterface({ input: caller })
      .on("error", () => caller.destroy())
      .once("line", (line) => answer(caller, line));
    caller.on("error", () => {});
  });
  await once(server.listen(socket), "listening");
  return {
    close(): void {
      server.close();
      for (const caller of callers) caller.destroy();
    },
  };
}

function refuse(): never {
  const msg = "This command cannot be run in the sandbox. If it is needed, say so in your answer.";
  throw new TroupeError("refused", "not_in_sandbox", msg);
}

/** Restores what JSON cannot carry: `null` becomes `undefined`, and a `signal` aborts when the caller hangs up. */
function revived(argument: unknown, { signal }: AbortController): unknown {
  if (typeof argument !== "object" || argument === null) return argument ?? undefined;
  return "signal" in argument ? { ...argument, signal } : argument;
}

const isStream = (value: unknown): value is AsyncIterable<unknown> =>
  typeof value === "object" && value !== null && Symbol.asyncIterator in value;
