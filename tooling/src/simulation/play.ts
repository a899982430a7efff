import { setImmediate as tick } from "node:timers/promises";
import { planDaemon } from "./actors/daemon.js";
import { operatorOnCall } from "./actors/operator.js";
import { personOnCall, planPeople } from "./actors/people.js";
import { planTraveller } from "./actors/traveller.js";
import type { Violation } from "./observer/findings.js";
import { followTimeline } from "./stand-ins/timers.js";
import { drawSetup } from "./world/setup.js";
import type { Setup } from "./world/workspace.js";
import { World } from "./world/world.js";

/** Far more than any run needs. They turn a loop that never ends into a failure. */
const MOST_STEPS = 20_000;
const MOST_TICKS = 5000;

export interface Outcome {
  violation: Violation | undefined;
  cases: ReadonlySet<string>;
}

/** Runs one seed until every operation has ended, or an invariant is broken. One runs at a time. */
export async function play(seed: number, print?: (line: string) => void): Promise<Outcome> {
  const world = new World(seed, print);
  const { findings, timeline, chance } = world;
  const setup = drawSetup(world);
  const [person, operator] = [personOnCall(setup), operatorOnCall(setup)];
  followTimeline(world);
  const traveller = setup.server ? planTraveller(setup, setup.server) : () => false;
  const attendToOne = () => traveller() || person() || (!setup.server && operator());
  // The back-off after an outage takes its jitter from here.
  Math.random = chance.fraction;
  const onRejection = (error: unknown) => world.failWith(error);
  process.on("unhandledRejection", onRejection);
  planPeople(setup);
  if (seed % 5 === 0 && !setup.server) setup.workspaces.slice(0, 1).forEach(planDaemon);
  for (let steps = 0; !findings.violation; steps++) {
    if (steps > MOST_STEPS) findings.report("never-stalled", ["the work never ends"]);
    if (!timeline.advance() && !comeToRest(setup, attendToOne)) break;
    await tick();
    // A step that is due soon sometimes runs before the work of this one is done.
    if (timeline.untilNext > 200 || !chance.oneIn(3)) await settle(world);
  }
  const { violation, cases } = findings;
  // What a broken run leaves behind must not reach the next one's database.
  world.isOver = true;
  await settle(world);
  process.off("unhandledRejection", onRejection);
  return { violation, cases };
}

/** Lets every process run until it waits for the timeline. */
async function settle(world: World): Promise<void> {
  for (let ticks = 0, quiet = 0; quiet < 2; ticks++) {
    if (ticks > MOST_TICKS) return world.findings.report("never-stalled", ["a process spins"]);
    const before = world.activity;
    await tick();
    quiet = world.activity === before ? quiet + 1 : 0;
  }
}

/** With nothing left on the timeline, only a person can continue the run. Says whether one did. */
function comeToRest({ world, workspaces }: Setup, attendToOne: () => boolean): boolean {
  world.trace(undefined, "at rest");
  for (const { observer } of workspaces) observer.tell("atRest");
  if (attendToOne()) return true;
  const left = workspaces.flatMap(({ history }) => [...history.operations.values()]);
  const stalled = left.filter(({ open }) => open).map(({ id }) => `${id} waits for nobody`);
  world.findings.report("never-stalled", stalled);
  return false;
}
