import { TroupeError } from "@troupe/core";
import type { Workspace } from "@troupe/engine";
import { z } from "zod";
import { call, count, text } from "./call.js";
import { draftSchema, draftsIn } from "./drafts.js";
import { dismiss } from "./failures.js";

/** A browser gives one server six connections, so a landing does not hold one for as long as its checks run. */
const LANDING_WAIT_MS = 3_000;

const flag = z.boolean().optional();
const budget = z.strictObject({ tokens: z.number().optional(), usd: z.number().optional() });

/** All that the page may change. Each command of the engine comes with its idempotency key. */
export function commandsOn(workspace: Workspace) {
  const { board, runs, rules, workflows } = workspace;
  const drafts = draftsIn(workspace);

  function command<Shape extends z.ZodRawShape, Result>(
    shape: Shape,
    run: (input: z.output<z.ZodObject<Shape & { key: z.ZodString }>>) => Promise<Result>,
  ) {
    return call<Shape & { key: z.ZodString }, Result>({ ...shape, key: text }, (input) =>
      drafts.send((input as { key: string }).key, run(input)),
    );
  }

  return {
    drafts: call({}, drafts.unsent),
    saveDraft: call({ key: text, draft: draftSchema.nullable() }, ({ key, draft }) =>
      drafts.save(key, draft),
    ),
    dismiss: call({ thread: text }, ({ thread }) => dismiss(workspace, thread)),
    reloadRules: call({}, () => rules.reload()),
    readInstanceRule: call({ workflowId: text, subject: text }, workflows.read),

    send: command({ to: text, body: text }, (it) => workspace.send({ ...it, scope: null })),
    reply: command(
      { thread: text, body: text, answers: text.nullable(), accept: flag, restart: flag },
      workspace.reply,
    ),
    steer: command({ thread: text, body: text, now: flag }, workspace.steer),
    resume: command({ thread: text, budget: budget.optional() }, workspace.resume),
    approve: command({ approval: text, note: text }, workspace.approve),
    deny: command({ approval: text, note: text }, workspace.deny),
    withdraw: command({ thread: text }, workspace.withdraw),
    land: command({ thread: text, commit: text, accept: flag }, (request) => {
      const signal = AbortSignal.timeout(LANDING_WAIT_MS);
      return workspace.land({ ...request, signal }).catch((error) => {
        if (error !== signal.reason) throw error;
        return { outcome: "under_way" as const };
      });
    }),
    discard: command({ thread: text, commit: text }, async (request) => {
      const discarded = await workspace.discard(request);
      await dismiss(workspace, request.thread);
      return discarded;
    }),
    startRun: command(
      { to: text, parallel: count.optional(), limit: count.optional(), budget, watch: flag },
      runs.start,
    ),
    stopRun: command({ run: text }, runs.stop),
    addNote: command({ id: text, text }, ({ id, text, key }) => board.addNote(id, text, { key })),
    move: command(
      {
        workflowId: text,
        transition: text,
        expectedVersion: z.int(),
        arguments: z.record(text, z.unknown()),
        choice: text.optional(),
      },
      async (request) => {
        const { workflow, error } = await workflows.submit(request);
        if (error) throw new TroupeError("conflict", error.code, error.message);
        return workflow;
      },
    ),
  };
}
