import type { Run, RunTerms } from "@troupe/board";
import type { Catalogue } from "@troupe/coordinator";
import { checkAmounts } from "@troupe/coordinator";
import { TroupeError, type Warning } from "@troupe/core";
import { allMembersOf, modelFor, priceOf, reportsTokens } from "@troupe/declarations";
import type { OpenWorkspace } from "@troupe/workspace";
import {
  checkPerson,
  chooseEnvironment,
  operationChange,
  partyOf,
  pauseOf,
  rehearse,
  targetNeedsModel,
  validTeam,
  withRules,
} from "@troupe/workspace";
import { checkLimit } from "../calls/inputs.js";
import { type Keep, type Once, once } from "../calls/once.js";
import type { Sender, Viewer } from "../chat/context.js";
import { checkProviderKeys } from "../chat/provider-keys.js";
import { checkSandboxFor } from "../chat/sandbox.js";
import { baseFor } from "../chat/send.js";
import { supply } from "../chat/submit.js";
import { checkMayWait } from "../chat/wait.js";
import { watch } from "../chat/watch.js";
import type { RunRequest, RunsApi, RunView } from "./api.js";
import { commitToRun, runView } from "./run-state.js";

const USUAL_PARALLEL = 4;
const PROGRESS_MS = 250;

type Starter = Sender & Viewer & Pick<OpenWorkspace, "workingCopy" | "env">;

interface Started {
  id: string;
  warnings: Warning[];
}

const viewOf = (who: Viewer, id: string) =>
  runView(who, who.storage.store.runs.get(id) as Run, undefined);

export async function start(who: Starter, request: RunRequest): Promise<RunView> {
  checkPerson(who.caller, "start a run");
  const { id, warnings } = await once<Started>(who, "start a run", request, (keep) =>
    open(who, request, keep),
  );
  return { ...viewOf(who, id), warnings };
}

async function open(who: Starter, request: RunRequest, keep: Keep<Started>): Promise<Started> {
  const { storage, caller, declarations } = who;
  const { to, parallel = USUAL_PARALLEL, limit = null, budget = {}, watch = false } = request;
  checkLimit(parallel);
  if (limit !== null) checkLimit(limit);
  const catalogue = await withRules(declarations, await validTeam(declarations, to));
  const from = partyOf(caller, catalogue);
  // Whatever would refuse the first item refuses the run.
  rehearse(
    storage,
    operationChange(storage, catalogue, { type: "send", from, to, body: "An item.", refs: {} }),
  );
  checkBudget(catalogue, to, budget);
  await checkSandboxFor(catalogue, to, who.env);
  const { base = null, warnings } = await baseFor(who, catalogue, to);
  await checkProviderKeys(who, catalogue, to);
  const environment = await supply(who, targetNeedsModel(catalogue, to));

  const id = storage.ids("run");
  const terms = {
    to,
    by: from.name,
    catalogue: catalogue.hash,
    base,
    parallel,
    limit,
    budget,
    watch,
  };
  return storage.write((store) => {
    const other = store.runs.newest();
    if (other?.open && !pauseOf(store, other.id)) {
      throw new TroupeError(
        "conflict",
        "run_open",
        `The run ${other.id} is still open. \`nxf run --wait\` follows it, and \`nxf run --stop\` stops it.`,
      );
    }
    catalogue.freeze(store);
    if (environment) chooseEnvironment(storage, id, environment);
    commitToRun(storage, id, from.name, () => [{ type: "run-started", id, terms }]);
    return keep({ id, warnings });
  });
}

/** A budget that could not be counted is refused, as an operation's is. */
function checkBudget(catalogue: Catalogue, to: string, budget: RunTerms["budget"]): void {
  checkAmounts(budget);
  const channel = catalogue.channel(to);
  for (const name of channel ? allMembersOf(channel, catalogue.channels) : [to]) {
    const persona = catalogue.persona(name);
    if (!persona || (budget.tokens === undefined && budget.usd === undefined)) continue;
    const model = modelFor(persona, catalogue.settings);
    const fault = !reportsTokens(persona)
      ? `${name} runs on a runtime that reports no tokens`
      : budget.usd !== undefined &&
        !priceOf(catalogue.settings, model) &&
        `${name} uses ${model}, which has no entry under "prices" in nxs.yaml`;
    if (fault)
      throw new TroupeError(
        "refused",
        "budget_unenforceable",
        `The run's budget cannot be counted: ${fault}.`,
      );
  }
}

export async function stop(who: Viewer, request: { run?: string } & Once = {}): Promise<RunView> {
  const { storage, caller } = who;
  checkPerson(caller, "stop a run");
  const cause = { code: "stopped", msg: `${caller.name} has stopped it.` };
  const { id } = await once<{ id: string }>(who, "stop a run", request, async (keep) => {
    const newest = storage.store.runs.newest();
    if (!newest?.open || newest.id !== (request.run ?? newest.id)) {
      const msg = request.run ? `The run ${request.run} is not open.` : "No run is open.";
      throw new TroupeError("conflict", "no_open_run", msg);
    }
    return storage.write(() => {
      commitToRun(storage, newest.id, caller.name, (run) =>
        run?.open ? [{ type: "run-stopped", cause }] : [],
      );
      return keep({ id: newest.id });
    });
  });
  return viewOf(who, id);
}

export async function latest(who: Viewer): Promise<RunView | null> {
  checkPerson(who.caller, "follow a run");
  const { obstacle } = await who.host.attend();
  const { store } = who.storage;
  const run = store.runs.newest();
  return run ? store.read(() => runView(who, run, obstacle)) : null;
}

export async function wait(
  who: Viewer,
  { run: id, signal, onProgress }: Parameters<RunsApi["wait"]>[0],
): Promise<RunView> {
  checkMayWait(who.caller);
  const { store, clock } = who.storage;
  let shown = { position: -1, next: 0 };
  for await (const obstacle of watch(who, signal)) {
    const run = store.runs.get(id);
    if (!run) throw new TroupeError("not_found", "no_such_run", `There is no run "${id}".`);
    const isEnded = !run.open || pauseOf(store, id) !== undefined;
    const position = store.log.end();
    if (!isEnded && (!onProgress || position === shown.position || clock.now() < shown.next))
      continue;
    const began = clock.now();
    const view = store.read(() => runView(who, run, obstacle));
    onProgress?.(view);
    if (isEnded) return view;
    // A view costs more as the run grows, so it is made less often.
    shown = { position, next: clock.now() + Math.max(PROGRESS_MS, 20 * (clock.now() - began)) };
  }
  throw new Error("watch() ended");
}
