import type { Command } from "@troupe/coordinator";
import { TroupeError, timeText } from "@troupe/core";
import type { Cause, ScheduleFact } from "@troupe/schedules";
import {
  chooseEnvironment,
  dispatch,
  operationChange,
  rehearse,
  targetNeedsModel,
  validTeam,
  withRules,
} from "@troupe/workspace";
import type { Sender } from "../chat/context.js";
import { lackingProviderKeys } from "../chat/provider-keys.js";
import { checkSandboxFor } from "../chat/sandbox.js";
import { baseFor } from "../chat/send.js";
import { withMasks } from "../chat/submit.js";
import { commitToSchedule, partyOfSchedule } from "./commit.js";

/** How the machines that share a workspace agree on which one fires a scheduled time. */
export interface Claims {
  isShared(): boolean;
  /**
   * The name of the other machine that owns this time, if any. With `claim`, an unclaimed time becomes this machine's
   * for good. Throws if the owner cannot be determined.
   */
  ownerOf(time: ClaimedTime, options: { claim: boolean }): Promise<string | undefined>;
}

export interface ClaimedTime {
  name: string;
  time: number;
  /** The machine that is declared to fire it. */
  machine: string | undefined;
}

/** Long enough for another machine to fire a time that this one cannot, or for the server to elect a new leader. */
const OTHERS_MS = 30_000;

/** Settles a time that has come, or records why it cannot fire. */
export async function takeTime(
  sender: Sender,
  claims: Claims,
  name: string,
  time: number,
): Promise<ScheduleFact | undefined> {
  const { storage } = sender;
  const take = (how: { machine?: string; obstacle?: Cause }, open?: () => string) =>
    commitToSchedule(storage, name, { type: "take-time", time, ...how }, open);
  // This time is already on record if the clock has gone back. There is then nothing to prepare or to claim.
  if (storage.store.schedules.hasTime(name, time)) return take({});

  const claimed: ClaimedTime = { name, time, machine: undefined };
  let open: (() => string) | undefined;
  let obstacle: Cause | undefined;
  try {
    const declared = await declarationsOf(sender, name);
    // The schedule has been removed from the file since the scheduler read it.
    if (!declared) return undefined;
    const { schedule, catalogue } = declared;
    claimed.machine = schedule.machine ?? catalogue.persona(schedule.to)?.machine;
    open = await prepare(sender, declared, time);
  } catch (error) {
    obstacle = causeOf(error);
  }
  try {
    // A machine that cannot fire leaves the time to one that can.
    const machine = await claims.ownerOf(claimed, { claim: !obstacle });
    if (machine !== undefined) return take({ machine });
    if (open) return take({}, open);
  } catch (error) {
    obstacle = causeOf(error);
  }
  if (claims.isShared() && storage.clock.now() - time < OTHERS_MS) return undefined;
  return take({ obstacle });
}

/** Anything but a refusal is a failure of the daemon's, and is thrown on. */
function causeOf(error: unknown): Cause {
  if (!(error instanceof TroupeError)) throw error;
  return { code: error.code, msg: error.message };
}

async function declarationsOf({ declarations }: Sender, name: string) {
  const { schedules } = await validTeam(declarations);
  const schedule = schedules?.find((it) => it.name === name);
  if (!schedule) return undefined;
  const catalogue = await withRules(declarations, await validTeam(declarations, schedule.to));
  return { schedule, catalogue };
}

/** Throws whatever would refuse a person's `send`. It gives a function that opens the operation. */
async function prepare(
  sender: Sender,
  { schedule, catalogue }: NonNullable<Awaited<ReturnType<typeof declarationsOf>>>,
  time: number,
): Promise<() => string> {
  const { storage, host, declarations } = sender;
  const { name, to, message: body } = schedule;
  await checkSandboxFor(catalogue, to, declarations.env);
  const { base } = await baseFor(sender, catalogue, to);
  const refs = { schedule: name, due: timeText(time) };
  const send: Command = { type: "send", from: partyOfSchedule(name), to, body, refs, base };
  const { command } = withMasks(sender, catalogue, send);
  rehearse(storage, operationChange(storage, catalogue, command));

  const environment = host.bringEnvironment();
  const { obstacle } = await host.attend();
  const lacking = await lackingProviderKeys(host, catalogue, to);
  if (obstacle === "credentials" && targetNeedsModel(catalogue, to))
    lacking.push("ANTHROPIC_API_KEY");
  if (lacking.length > 0) {
    const msg = `The daemon has no model key. Put ${lacking.join(" and ")} in its daemon.env, and reload it.`;
    throw new TroupeError("refused", "no_credentials", msg);
  }
  return () => {
    const { id } = dispatch(storage, catalogue, command).state.operation;
    if (environment) chooseEnvironment(storage, id, environment);
    return id;
  };
}
