import {
  borderOf,
  type Cause,
  type Ending,
  SILENCE_MS,
  type Thread,
  threadOf,
  waitsForOtherSide,
} from "@troupe/coordinator";
import { pause, TroupeError } from "@troupe/core";
import type { Environment } from "@troupe/exec";
import { dispatch, type EffectOf, type OpenWorkspace, type Store } from "@troupe/workspace";
import { workspaceName } from "../identity/name.js";
import { registrationOf, type Whereabouts, whereaboutsOf } from "../identity/registrations.js";
import { attend, isHostLocked, isMissing, visit } from "./neighbour.js";
import { type BorderTask, lapTimer } from "./task.js";
import { checkTrusts } from "./trust.js";

const LOOK_MS = 2000;
const LONGEST_REVIVAL_PAUSE_MS = 60_000;

/** How long the waiting side allows the other workspace to be missing. */
const GRACE_MS: Record<Whereabouts, number> = {
  present: SILENCE_MS,
  moved: SILENCE_MS,
  // Leaves time to run `nxs name` after a move to another disk, which looks like a deletion.
  deleted: 20_000,
  unknown: 60_000,
};

/** The other side can take no further part, and waiting would not change that. */
const FINAL = ["not_trusted", "name_taken", "no_workspace_name"];

type WatchTask = BorderTask<EffectOf<"check-border">>;

/** The result of one poll of the other workspace. */
type Sight =
  | { kind: "ended"; ending: Ending }
  | { kind: "missing" }
  | { kind: "unreadable" }
  | { kind: "found"; lastSign: number };

/**
 * Polls the other side while a thread is under way, and closes the thread once that side is gone, has left
 * the thread or has fallen silent. Only time spent watching counts towards the time-outs.
 */
export async function watchBorder(task: WatchTask): Promise<void> {
  const { here, operation, effect, signal } = task;
  const { storage } = here;
  const { thread: id } = effect;
  const revive = reviver(task);
  const lap = lapTimer(storage.clock);
  let [lastSign, silentMs, missingMs] = [0, 0, 0];

  while (silentMs < SILENCE_MS) {
    await pause(storage.clock, LOOK_MS, signal);
    if (signal.aborted) return;
    const thread = threadOf(storage.store.operations.load(operation), id);
    const { workspace, missing = false } = borderOf(thread);
    const waits = waitsForOtherSide(thread);
    const sight = await look(here, thread);
    const isSuspended = waits && sight.kind === "found" && (await revive(workspace));
    if (signal.aborted) return;

    const lapMs = lap();
    const isAway = sight.kind === "missing";
    missingMs = isAway && missing ? missingMs + lapMs : 0;
    const isGone = waits && isAway && missingMs >= graceFor(here.env, workspace);
    if (isGone || sight.kind === "ended") {
      const ending = sight.kind === "ended" ? sight.ending : canceled(gone(workspace));
      dispatch(storage, operation, { type: "close-border", thread: id, ending, tell: false });
      return;
    }
    if (missing !== isAway) {
      dispatch(storage, operation, { type: "mark-missing", thread: id, missing: isAway });
    }
    if (sight.kind === "found" && (!waits || sight.lastSign > lastSign)) {
      [lastSign, silentMs] = [sight.lastSign, 0];
    } else if (!isSuspended) silentMs += lapMs;
  }
  dispatch(storage, operation, { type: "check-border", thread: id, lastSign });
}

async function look(here: OpenWorkspace, thread: Thread): Promise<Sight> {
  const { workspace, side, outgoing } = borderOf(thread);
  // Until the commission has been delivered, the `cross` effect reports any problem.
  if (side === "out" && outgoing[0]?.number === 1) return { kind: "unreadable" };
  try {
    // Registers a workspace that has moved, and refuses a copy.
    workspaceName(here);
    return await visit(here, workspace, (there) => {
      checkTrusts(here.storage, there.storage);
      checkTrusts(there.storage, here.storage);
      return sightOf(there.storage.store, thread);
    });
  } catch (error) {
    if (isMissing(error)) return { kind: "missing" };
    if (!(error instanceof TroupeError && FINAL.includes(error.code)))
      return { kind: "unreadable" };
    return { kind: "ended", ending: canceled({ code: error.code, msg: error.message }) };
  }
}

function sightOf(store: Store, thread: Thread): Sight {
  const operation = store.operations.ofThread(thread.id);
  if (operation === undefined) {
    const msg = `${borderOf(thread).workspace} no longer has this thread. Its database was replaced.`;
    return { kind: "ended", ending: canceled({ code: "thread_lost", msg }) };
  }
  const { ending, outgoing } = borderOf(threadOf(store.operations.load(operation), thread.id));
  // The other side has ended the thread and has nothing left to send, so it could not tell us.
  if (ending && outgoing.length === 0) return { kind: "ended", ending };
  return { kind: "found", lastSign: store.transcripts.lastWrite(operation) ?? 0 };
}

/**
 * Restarts the other workspace's host if it was killed, since nobody may be running commands there. It backs
 * off while that does not help. Returns whether the host is suspended: it holds the lock and does not answer.
 */
function reviver({ here, effect: { thread }, loan }: WatchTask) {
  const { clock } = here.storage;
  let [pauseMs, next, isSuspended] = [LOOK_MS, 0, false];
  return async (workspace: string): Promise<boolean> => {
    if (clock.now() < next) return isSuspended;
    const isAtWork = await visit(here, workspace, async (there) => {
      const wasLocked = isHostLocked(there.storage);
      const { pid } = await attend(there, { ...loan(), thread });
      isSuspended = wasLocked && pid === undefined;
      return pid !== undefined;
    }).catch(() => {
      isSuspended = false;
    });
    pauseMs = isAtWork ? LOOK_MS : Math.min(2 * pauseMs, LONGEST_REVIVAL_PAUSE_MS);
    next = isAtWork ? 0 : clock.now() + pauseMs;
    return isSuspended;
  };
}

function graceFor(env: Environment, workspace: string): number {
  const registration = registrationOf(env, workspace);
  return GRACE_MS[registration ? whereaboutsOf(env, registration) : "deleted"];
}

function gone(workspace: string): Cause {
  const msg = `The workspace ${workspace} is no longer on this machine under that name.`;
  return { code: "not_on_this_machine", msg };
}

const canceled = (cause: Cause): Ending => ({ as: "canceled", cause });
