import { setImmediate as tick } from "node:timers/promises";
import { attendant, planPeople } from "./actors/people.js";
import type { Violation } from "./observer/observer.js";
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
  const { observer, timeline, chance } = world;
  const attendToOne = attendant(world);
  // The back-off after an outage takes its jitter from here.
  Math.random = chance.fraction;
  const onRejection = (error: unknown) => world.failWith(error);
  process.on("unhandledRejection", onRejection);
  planPeople(world);
  for (let steps = 0; !observer.violation; steps++) {
    if (steps > MOST_STEPS) observer.report("never-stalled", ["the work never ends"]);
    if (!timeline.advance() && !comeToRest(world, attendToOne)) break;
    await tick();
    // What is due within a moment may overtake what this step has set off.
    if (timeline.untilNext > 200 || !chance.oneIn(3)) await settle(world);
  }
  const { violation, cases } = observer;
  // What a broken run leaves behind must not reach the next one's database.
  world.isOver = true;
  await settle(world);
  process.off("unhandledRejection", onRejection);
  return { violation, cases };
}

/** Lets every process run until it waits for the timeline. */
async function settle(world: World): Promise<void> {
  for (let ticks = 0, quiet = 0; quiet < 2; ticks++) {
    if (ticks > MOST_TICKS) return world.observer.report("never-stalled", ["a process spins"]);
    const before = world.activity;
    await tick();
    quiet = world.activity === before ? quiet + 1 : 0;
  }
}

/** Says whether the run goes on, which with nothing on the timeline takes a person. */
function comeToRest(world: World, attendToOne: () => boolean): boolean {
  world.trace(undefined, "at rest");
  world.observer.atRest();
  if (attendToOne()) return true;
  const left = world.workspaces.flatMap(({ ledger }) => [...ledger.operations.values()]);
  const stalled = left.filter(({ open }) => open).map(({ id }) => `${id} waits for nobody`);
  world.observer.report("never-stalled", stalled);
  return false;
}
