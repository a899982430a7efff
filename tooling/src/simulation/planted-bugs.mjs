import { simulate } from "./simulator.mjs";

/**
 * Bugs that the simulation must catch. `pnpm simulate --planted` builds it with each in turn.
 * @type {import("./build/bundle.mjs").PlantedBug[]}
 */
export const PLANTED_BUGS = [
  {
    name: "start and input in separate commits",
    file: "packages/host/src/turn/turn.ts",
    text: "store.transcripts.append({",
    replacement:
      "((row) => queueMicrotask(() => { try { storage.write(() => store.transcripts.append(row)); } catch {} }))({",
  },
  {
    name: "steering stays in the inbox",
    file: "packages/host/src/turn/input.ts",
    text: 'dispatch(storage, operation, { type: "deliver-steering", session });',
    replacement: "",
  },
  {
    name: "a reply settles unread steering",
    file: "packages/coordinator/src/state/queries.ts",
    text: ' || kind === "steering");',
    replacement: ");",
  },
  {
    name: "lease not passed on",
    file: "packages/workspace/src/operations/dispatch.ts",
    text: "for (const next of dueForWorkingCopy(storage.store))",
    replacement: "for (const next of [])",
  },
  {
    name: "readings survive compaction",
    bias: "guarded",
    file: "packages/coordinator/src/facts/evolve-session.ts",
    text: "() => ({ readings: [] })",
    replacement: "() => ({})",
  },
  {
    name: "repeated crossing accepted",
    bias: "contended",
    file: "packages/coordinator/src/border/arrive.ts",
    text: "if (number <= border.received) return;",
    replacement: "",
  },
  {
    name: "round budgets ignored",
    bias: "lowBudgets",
    file: "packages/coordinator/src/budgets/limits.ts",
    text: "budget: catalogue.channel(to)?.budget",
    replacement: "budget: undefined",
  },
  {
    name: "working copy always free",
    bias: "contended",
    file: "packages/workspace/src/operations/line.ts",
    text: "return !first || first.chain === chain;",
    replacement: "return true;",
  },
  {
    name: "time recorded before its operation opens",
    file: "packages/services/src/schedules/commit.ts",
    text: "open?.()",
    replacement: "void queueMicrotask(() => { try { storage.write(open); } catch {} })",
  },
  {
    name: "schedule fires beside its open operation",
    file: "packages/schedules/src/decide.ts",
    text: "const behind = openOperation();",
    replacement: "const behind = undefined;",
  },
  {
    name: "depth off by one",
    bias: "deep",
    file: "packages/coordinator/src/threads/open.ts",
    text: "MAX_DEPTH = 32",
    replacement: "MAX_DEPTH = 33",
  },
  {
    name: "session row not saved",
    file: "packages/store/src/operations/operations.ts",
    text: "sessionRows.save(decisions, ({ sessions }) => sessions);",
    replacement:
      "sessionRows.save(decisions, ({ after, sessions }) => (after.open ? sessions : []));",
  },
  {
    name: "turn ended while its shell is open",
    file: "packages/host/src/turn/turn.ts",
    text: "writer.mayHaveProcesses = true;",
    replacement: "",
  },
  {
    name: "ended turn takes the next turn's state for its own",
    file: "packages/host/src/turn/turn.ts",
    text: "if (writer.hasEnded) return true;",
    replacement: "",
  },
  {
    name: "stop recorded while the turn runs",
    file: "packages/host/src/handlers/turns.ts",
    text: "isReady: (_, { session }) => !running.has(session),",
    replacement: "",
  },
  {
    name: "only a commit's last decision saved",
    file: "packages/store/src/operations/operations.ts",
    text: "before: (net.get(after.id) ?? saved).before",
    replacement: "before: saved.before",
  },
  {
    name: "host misses another process's commit",
    file: "packages/store/src/log/outbox.ts",
    text: "version === seenVersion ? follower.changes : undefined",
    replacement: "follower.changes",
  },
  {
    name: "round not advanced when a member answers",
    file: "packages/coordinator/src/settle.ts",
    text: "if (member && parent) candidates.add(parent);",
    replacement: "void [member, parent];",
  },
  {
    name: "quoted body put back in the wrong message",
    file: "packages/store/src/log/quotes.ts",
    text: "quotes.push([kept.length, body.seq]);",
    replacement: "quotes.push([kept.length, Math.max(1, body.seq - 1)]);",
  },
  {
    name: "checks not run again on the merged tree",
    bias: "landing",
    file: "packages/host/src/work/landing.ts",
    text: "isCheckedOn(load(), step, tree)",
    replacement: "isCheckedOn(load(), step, own.tree)",
  },
  {
    name: "git not asked whether a landing happened",
    bias: "landing",
    file: "packages/host/src/work/landing.ts",
    text: "await worktree.hasLanded(landing.commit)",
    replacement: "false",
  },
  {
    name: "item closed on any answer",
    bias: "board",
    file: "packages/workspace/src/operations/run-items.ts",
    text: 'result === "succeeded" || result === "accepted"',
    replacement: "result !== null",
  },
  {
    name: "items at work take no place",
    bias: "board",
    file: "packages/board/src/run.ts",
    text: "parallel - active.length",
    replacement: "parallel",
  },
  {
    name: "worktree not removed",
    bias: "landing",
    file: "packages/host/src/work/tend.ts",
    text: "const { keptBranch } = await worktree.remove({ passOn });",
    replacement: "const keptBranch = true;",
  },
  {
    name: "cut-off program run again",
    file: "packages/services/src/workflows/drive.ts",
    text: "if (own) return await this.#run(instance, step, own, signal);",
    replacement: "return await this.#run(instance, step, held, signal);",
  },
  {
    name: "child not cancelled",
    file: "packages/services/src/workflows/commit.ts",
    text: "!awaited.has(child) && store.instances.get(child)",
    replacement: "false",
  },
  {
    name: "cached tokens do not count towards a tier",
    file: "packages/declarations/src/domain/prices.ts",
    text: "inputOf(usage) > above",
    replacement: "usage.input_tokens > above",
  },
  {
    name: "lowest tier passed sets the price",
    file: "packages/declarations/src/domain/prices.ts",
    text: "b.above - a.above",
    replacement: "a.above - b.above",
  },
  {
    name: "dollars of an operation not checked",
    bias: "lowBudgets",
    file: "packages/coordinator/src/budgets/limits.ts",
    text: "usd: inDollars(cost) ?? 0",
    replacement: "usd: 0",
  },
  {
    name: "dollars of a run not checked",
    bias: "board",
    file: "packages/board/src/run.ts",
    text: "usd >= budget.usd",
    replacement: "false",
  },
  {
    name: "daily budget frees room an hour early",
    bias: "lowBudgets",
    file: "packages/coordinator/src/budgets/daily.ts",
    text: "DAY_MS = 24 *",
    replacement: "DAY_MS = 23 *",
  },
  {
    name: "daily budget ignores other machines",
    bias: "machines",
    file: "packages/sync/src/replication/replica.ts",
    text: "if (!untrusted) countSpending(store, commit);",
    replacement: "",
  },
  {
    name: "published before the server has answered",
    bias: "machines",
    file: "packages/sync/src/replication/publish.ts",
    text: "await Promise.all(appends);",
    replacement: "void Promise.allSettled(appends);",
  },
  {
    name: "commit that overtakes another is dropped",
    bias: "machines",
    file: "packages/sync/src/replication/take-in.ts",
    text: "store.sync.parked.add({ id, awaits: previous, machine, untrusted, commit });",
    replacement: "",
  },
  {
    name: "first to arrive wins a fork",
    bias: "machines",
    file: "packages/sync/src/replication/history.ts",
    text: "!rival || beats(commit, rival)",
    replacement: "!rival",
  },
  {
    name: "chat leaves before its sessions have ended",
    bias: "machines",
    file: "packages/coordinator/src/transfer.ts",
    text: 'if (sessions.values().some(({ phase }) => phase !== "idle")) return;',
    replacement: "",
  },
  {
    name: "every machine is trusted",
    bias: "machines",
    file: "packages/sync/src/replication/pull.ts",
    text: "!isTrusted(store, machine) || (known?.unheard ?? false)",
    replacement: "false",
  },
  {
    name: "untrusted edits applied",
    bias: "machines",
    file: "packages/sync/src/replication/take-in.ts",
    text: "if (isTrusted(store, machine)) storeEdit",
    replacement: "if (true) storeEdit",
  },
  {
    name: "lost stream not given everything again",
    bias: "machines",
    file: "packages/sync/src/replication/pull.ts",
    text: "{ stream, ...START_OVER }",
    replacement: "{ stream, read: 0 }",
  },
  {
    name: "host not told of a take-over",
    bias: "machines",
    file: "packages/sync/src/replication/replica.ts",
    text: "hadWork && outbox.isEmpty()",
    replacement: "false",
  },
];

/**
 * The outcome of the lowest seed that breaks an invariant with this bug in the product. It throws if
 * there is none. An internal error does not count, since a replacement with a mistake in it causes one.
 */
export async function seedThatCatches(bug, seeds, workers) {
  const caught = [];
  const found = new AbortController();
  let errors = "";
  const onOutcome = (outcome) => {
    const { seed, violation } = outcome;
    if (violation?.invariant === "no-internal-error") {
      errors ||= ` Seed ${seed} ended in ${violation.problem}`;
    } else if (violation) {
      caught.push(outcome);
      found.abort();
    }
  };
  await simulate({ seeds, workers, bug, onOutcome, signal: found.signal });
  if (caught.length === 0) throw new Error(`None of ${seeds.length} seeds caught it.${errors}`);
  return caught.sort((a, b) => a.seed - b.seed)[0];
}
