import type { Decision, Session } from "@troupe/coordinator";
import { busySessions, interruptedSessions, rootOf } from "@troupe/coordinator";
import { TroupeError } from "@troupe/core";
import { gitOutputLater } from "@troupe/exec";
import {
  catalogueOf,
  checkPerson,
  chooseEnvironment,
  dailyBudgetOf,
  dailyBudgetStop,
  dispatch,
  endPause,
  lackedBy,
  type OpenWorkspace,
  operationMeant,
  partyOf,
  pauseOf,
  sessionNeedsModel,
  validTeam,
  withRules,
} from "@troupe/workspace";
import type { Keep, Once } from "../calls/once.js";
import type { Resumed, ResumeRequest, Withdrawn } from "./api.js";
import type { Sender } from "./context.js";
import { editsSinceFrozen } from "./frozen-warning.js";
import { checkSandboxFor } from "./sandbox.js";
import { type Outcome, onceAnywhere, submit, supply } from "./submit.js";
import { watch } from "./watch.js";

/** Somebody who may call work off, and is then told what it has left in the working copy. */
export type Withdrawer = Sender & Pick<OpenWorkspace, "workingCopy" | "env">;

export const resume = (sender: Sender, request: ResumeRequest): Promise<Resumed> =>
  onceAnywhere(sender, "resume", request, (outcome) => goOn(sender, request, outcome));

async function goOn(sender: Sender, request: ResumeRequest, { keep, order }: Outcome<Resumed>) {
  const { storage, caller, host, routing } = sender;
  if (caller.kind === "person" && caller.isAgent) checkPerson(caller, "resume an operation");
  const { by } = await routing.routeFor(request);
  const operation = operationMeant(storage, caller, request.thread);
  if (request.renew) {
    const renewed = await renew(sender, operation, keep);
    if (renewed) return renewed;
  }
  const catalogue = catalogueOf(storage, operation);
  const command = {
    type: "resume",
    from: partyOf(caller, catalogue),
    budget: request.budget,
  } as const;
  const interrupted = interruptedSessions(storage.store.operations.load(operation));
  if (by === "order") return order(operation, command, resumed(operation, interrupted));
  const asksModel = (session: Session) =>
    sessionNeedsModel(catalogue, storage.store.operations.load(operation), session);
  if (caller.kind === "person" && interrupted.length === 0) {
    const { store } = storage;
    const waiting = busySessions(store.operations.load(operation).sessions);
    const needsModel = waiting.some(asksModel);
    const needsConsent = pauseOf(store, operation) || store.environments.get(operation)?.differing;
    const lacksKey = needsModel && (await host.lacksKey());
    if (!needsConsent) await checkNoAppIsMissing(sender, operation, waiting);
    // Neither a pause in a copy nor a missing key is part of the operation's history, so there is nothing to decide.
    if (needsConsent || lacksKey) {
      const environment = await supply(sender, needsModel);
      return storage.write(() => {
        endPause(store, operation);
        if (environment) chooseEnvironment(storage, operation, environment);
        return keep(resumed(operation, waiting));
      });
    }
  }
  if (caller.kind === "person" && interrupted.length > 0) await checkDailyRoom(sender);
  const needsModel = interrupted.some(asksModel);
  const receiptOf = ({ facts, warnings }: Decision): Resumed => ({
    thread_id: operation,
    sessions: facts.flatMap((fact) => (fact.type === "turn-queued" ? [fact.session] : [])),
    warnings,
  });
  const onDecided = (decision: Decision) => keep(receiptOf(decision));
  const receipt = receiptOf(await submit(sender, operation, command, { needsModel, onDecided }));
  receipt.warnings.push(...(await editsSinceFrozen(sender, operation)));
  return receipt;
}

const resumed = (thread_id: string, sessions: Session[]): Resumed => ({
  thread_id,
  sessions: sessions.map(({ id }) => id),
  warnings: [],
});

/** Puts an operation on today's declarations. Undefined if it is also interrupted, and has yet to be resumed. */
async function renew(sender: Sender, operation: string, keep: Keep<Resumed>) {
  const { storage, caller, declarations } = sender;
  checkPerson(caller, "renew an operation");
  const { to } = rootOf(storage.store.operations.load(operation));
  const today = await withRules(declarations, await validTeam(declarations, to));
  await checkSandboxFor(today, to, declarations.env);
  const environment = await supply(sender, false);
  return storage.write(() => {
    if (environment) chooseEnvironment(storage, operation, environment);
    const command = { type: "renew", from: partyOf(caller, today) } as const;
    const { state } = dispatch(storage, operation, command, today);
    if (interruptedSessions(state).length > 0 || state.operation.worktree?.failure)
      return undefined;
    const queued = busySessions(state.sessions).filter(({ phase }) => phase === "queued");
    return keep(resumed(operation, queued));
  });
}

async function checkNoAppIsMissing(
  { storage, host }: Sender,
  operation: string,
  sessions: Session[],
) {
  const catalogue = catalogueOf(storage, operation);
  const lacked = (offers: readonly string[]) => [
    ...new Set(sessions.flatMap((it) => lackedBy(offers, catalogue, it))),
  ];
  if (lacked([]).length === 0) return;
  await host.attend();
  const needs = lacked(host.offers());
  if (needs.length === 0) return;
  const msg = `Operation ${operation} waits for an app with the ${needs.join(" and the ")}. Start that app. If it has that no longer, take it out of the declarations and run \`nxc resume --thread ${operation} --renew\`.`;
  throw new TroupeError("conflict", "not_interrupted", msg);
}

async function checkDailyRoom({ storage }: Sender): Promise<void> {
  await dailyBudgetOf(storage).refresh();
  const stop = dailyBudgetStop(storage);
  if (!stop) return;
  const msg = `The work would stop again at once, so nothing was changed. ${stop.msg}`;
  throw new TroupeError("refused", stop.code, msg);
}

/** Resolves once the operation's sessions and their processes have ended. */
export async function withdraw(
  sender: Withdrawer,
  request: { thread: string } & Once,
): Promise<Withdrawn> {
  const { isHere, ...begun } = await onceAnywhere<CalledOff>(sender, "withdraw", request, (it) =>
    callOff(sender, request.thread, it),
  );
  // Its sessions and their working copy are on the other machine.
  if (!isHere) return { ...begun, ...NOTHING_KNOWN, branch: null };
  const { worktree } = await untilEnded(sender, begun.thread_id);
  const branch = worktree?.hasBranch ? worktree.branch : null;
  return { ...begun, ...(await uncommitted(sender)), branch };
}

/** Another machine's take-over can undo the withdrawal meanwhile, and the work then goes on there. */
async function untilEnded({ storage, host }: Sender, id: string) {
  for await (const _ of watch({ storage, host })) {
    const state = storage.store.operations.load(id);
    if (rootOf(state).state !== "withdrawn") {
      const msg = `Another machine took chat ${id} over before it heard of the withdrawal, which is overruled. To stop the work there, run \`nxc withdraw --thread ${id}\` again.`;
      throw new TroupeError("conflict", "overruled", msg);
    }
    if (!state.operation.open && !(await host.isClearing())) return state.operation;
  }
  throw new Error("watch() ended");
}

type CalledOff = Omit<Withdrawn, keyof typeof NOTHING_KNOWN | "branch"> & { isHere: boolean };

async function callOff(sender: Sender, thread: string, { keep, order }: Outcome<CalledOff>) {
  const { storage, caller, routing } = sender;
  const { by } = await routing.routeFor({ thread, withdraws: true });
  const operation = operationMeant(storage, caller, thread);
  const from = partyOf(caller, catalogueOf(storage, operation));
  const command = { type: "withdraw", from, thread } as const;
  const elsewhere = { thread_id: operation, sessions: [], warnings: [], isHere: false };
  if (by === "order") return order(operation, command, elsewhere);
  if (by === "take-over") {
    const { warnings } = await routing.takeOver(operation, command, () => keep(elsewhere));
    return { ...elsewhere, warnings };
  }
  return storage.write(() => {
    const { facts, warnings } = dispatch(storage, operation, command);
    const sessions = facts.flatMap((fact) =>
      fact.type === "session-stopped" ? [fact.session] : [],
    );
    return keep({ thread_id: operation, sessions, warnings, isHere: true });
  });
}

const MOST_UNCOMMITTED = 1000;
const NOTHING_KNOWN = { uncommitted: null, uncommitted_total: null };

/**
 * Null outside a git repository. `--no-optional-locks` keeps git from rewriting its index. Git enters no nested
 * repository, whose settings a persona could have written.
 */
async function uncommitted({ workingCopy, env }: Withdrawer) {
  const args = [
    "--no-optional-locks",
    "status",
    "--porcelain",
    "-z",
    "--no-renames",
    "--untracked-files=all",
    "--ignore-submodules=dirty",
  ];
  const output = await gitOutputLater(args, { cwd: workingCopy, env });
  if (output === undefined) return NOTHING_KNOWN;
  // A file that was taken out of the index, but is still there, is listed twice.
  const paths = [
    ...new Set(output.split("\0").flatMap((entry) => entry.slice("XY ".length) || [])),
  ];
  return { uncommitted: paths.slice(0, MOST_UNCOMMITTED), uncommitted_total: paths.length };
}
