import type { Situation } from "@troupe/composer";
import type { Session, State } from "@troupe/coordinator";
import { NEEDS_APPROVAL, sessionOf, shortestSilence, termsOf, threadOf } from "@troupe/coordinator";
import { pauseUntil, type Route } from "@troupe/core";
import type { Environment } from "@troupe/exec";
import { diffOf } from "@troupe/git";
import { Backoffs } from "@troupe/runtime";
import { readGitStatus } from "@troupe/services";
import {
  anonymous,
  catalogueOf,
  catalogueOfState,
  dispatch,
  type Handlers,
  lackedBy,
  type OpenWorkspace,
  secretsOf,
  sessionNeedsModel,
} from "@troupe/workspace";
import type { Environments } from "../loop/environments.js";
import type { Keyring } from "../loop/keyring.js";
import { logTo } from "../monitor/log.js";
import { beginsStep } from "../turn/input.js";
import type { App } from "../turn/runtimes.js";
import type { SenderFor } from "../turn/session.js";
import { Silence } from "../turn/silence.js";
import type { TurnHost } from "../turn/turn.js";
import { runTurn } from "../turn/turn.js";
import type { Edits } from "../work/edits.js";
import type { Worktrees } from "../work/worktrees.js";
import { heldBackUntil, recordedOutages } from "./outages.js";

/** The handlers for sessions' turns. They share the list of those that run, one at most for each session. */
export function turnHandlers(
  workspace: OpenWorkspace,
  {
    app,
    keyring,
    environments,
    worktrees,
    edits,
    senderFor,
  }: {
    app: App;
    keyring: Keyring;
    environments: Environments;
    worktrees: Worktrees;
    edits: Edits;
    senderFor: SenderFor;
  },
): Pick<Handlers, "run-turn" | "stop-turn" | "check-time"> {
  const { storage } = workspace;
  const running = new Map<string, Silence>();
  const caughtUp: TurnHost["caughtUp"] = new Map();
  const backoffs = new Backoffs(storage.clock, Math.random, recordedOutages(storage));
  const stateOf = (operation: string) => storage.store.operations.load(operation);
  let exclusiveTurns = 0;

  let askingGit: Promise<Situation["git"]> | undefined;

  /** Sessions that start together share one read of git's status. */
  function gitStatus(env: Environment): Promise<Situation["git"]> {
    askingGit ??= readGitStatus({ ...workspace, env }).finally(() => {
      askingGit = undefined;
    });
    return askingGit;
  }

  function logIfInterrupted(root: string, { id: session, phase, cause, persona }: Session): void {
    if (phase !== "interrupted" || !cause || cause.code === NEEDS_APPROVAL) return;
    const log = logTo(app.logger, storage, secretsOf(workspace, {}));
    log("error", { event: "turn_interrupted", ...cause, root, session, persona });
  }

  /** Takes a slot among the running turns. `release` may be called twice, and never frees a later turn's slot. */
  function takePlace(operation: string, session: string) {
    const isExclusive = takesWorkingCopy(stateOf(operation), session);
    const silence = new Silence(storage.clock, shortestSilence(catalogueOf(storage, operation)));
    running.set(session, silence);
    if (isExclusive) exclusiveTurns += 1;
    const release = () => {
      silence.end();
      if (running.get(session) !== silence) return;
      running.delete(session);
      if (isExclusive) exclusiveTurns -= 1;
    };
    return { silence, release };
  }

  return {
    "run-turn": {
      startsInCommit: true,
      isFull: (operation) => running.size >= catalogueOf(storage, operation).settings.maxSessions,
      isReady(operation, { session }) {
        if (running.has(session) || !worktrees.isReady(operation)) return false;
        const state = stateOf(operation);
        const catalogue = catalogueOfState(storage.store, state);
        const waiting = sessionOf(state, session);
        // Operations of one chain share the working copy, but its exclusive personas still take turns.
        if (takesWorkingCopy(state, session) && exclusiveTurns > 0) return false;
        if (app.scripted) return true;
        if (lackedBy(app.offers, catalogue, waiting).length > 0) return false;
        if (keyring.has(operation) || !sessionNeedsModel(catalogue, state, waiting)) return true;
        // A turn that has answered asks the model nothing more, and only needs to be ended.
        return waiting.phase === "running" && waiting.replied;
      },
      async run(task) {
        const { operation, effect } = task;
        const { silence, release } = takePlace(operation, effect.session);
        const credentials = {
          get: (route?: Route) =>
            route ? environments.keyFor(operation, route.provider) : keyring.for(operation),
          renew: () => keyring.release(operation),
        };
        try {
          const state = stateOf(operation);
          const session = sessionOf(state, effect.session);
          const until = heldBackUntil(storage, state, session, credentials.get);
          if (until) await pauseUntil(storage.clock, until, task.signal);
          if (task.signal.aborted) return;
          // A known environment is not awaited, so that the turn can begin in the commit that queued it.
          const env =
            environments.known(operation) ?? (await environments.of(operation, task.signal));
          let ended: Session | undefined;
          const onEnded = (session: Session) => {
            ended = session;
          };
          const host = {
            app,
            senderFor,
            backoffs,
            credentials,
            silence,
            release,
            caughtUp,
            onEnded,
          };
          if (worktrees.stateOf(operation)) {
            const place = await worktrees.placeOf(operation, env);
            const diff = place && (await diffFor(place, operation, effect.session));
            if (place) await runTurn(place, { git: undefined, diff, ...host }, task);
          } else {
            const isNew = storage.files.git && !storage.store.specs.get(effect.session);
            const git = isNew ? await gitStatus(env) : null;
            const watch = app.scripted ? undefined : edits.watch(operation, env);
            await runTurn({ ...workspace, env }, { git, watch, ...host }, task);
          }
          if (ended) logIfInterrupted(operation, ended);
        } finally {
          release();
        }
      },
    },

    "stop-turn": {
      // A turn's task ends only after its processes have.
      isReady: (_, { session }) => !running.has(session),
      async run({ operation, effect: { session, turn } }) {
        const command = { type: "end-turn", session, turn, outcome: { kind: "ended" } } as const;
        const ending = edits.watch(operation).end();
        if (ending) await ending;
        await storage.writeSoon(() => dispatch(storage, operation, command));
      },
    },

    "check-time": {
      dueAt: ({ due }) => due,
      async run({ operation, effect: { thread } }) {
        await storage.writeSoon(() => {
          const { session } = threadOf(stateOf(operation), thread);
          // A turn that no host is running has had no chance to speak, so it does not count as silent.
          const lastSign = running.get(session ?? "")?.since() ?? storage.clock.now();
          dispatch(storage, operation, { type: "check-time", thread, lastSign });
        });
      },
    },
  };
}

const takesWorkingCopy = (state: State, session: string) =>
  !state.operation.worktree && sessionOf(state, session).role === "exclusive";

const LONGEST_DIFF_BYTES = 200_000;

/** The diff for a turn that begins a step whose `input` names it. If git fails, it is empty and marked as cut. */
async function diffFor(
  { storage: { store }, workingCopy: root, env }: OpenWorkspace,
  operation: string,
  id: string,
) {
  const state = store.operations.load(operation);
  const session = sessionOf(state, id);
  const snapshot = state.operation.worktree?.snapshot;
  const { withDiff } = termsOf(
    state,
    catalogueOfState(store, state),
    threadOf(state, session.thread),
  );
  if (!snapshot || !withDiff || !beginsStep(session)) return undefined;
  const options = { maxBytes: LONGEST_DIFF_BYTES };
  return diffOf({ root, env: anonymous(env) }, snapshot.baseCommit, snapshot.commit, options).catch(
    () => ({ text: "", isCut: true }),
  );
}
