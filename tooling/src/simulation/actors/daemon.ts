import { schedulerFor } from "@troupe/engine/internals";
import { Process } from "../world/process.js";
import type { SimulatedWorkspace } from "../world/workspace.js";
import { anyTarget } from "./persona.js";

const MINUTE = 60_000;
/** Each daemon stops after this, so that the run can come to rest. */
const LAST_LOOK = 6 * MINUTE;

/** A schedule for every minute, and a daemon that crashes, sleeps and has its clock set back. */
export function planDaemon(workspace: SimulatedWorkspace): void {
  const { world, setup, declared, history } = workspace;
  const { chance, timeline } = world;
  const to = anyTarget(workspace);
  declared.team.schedules = [
    { name: "often", cron: "* * * * *", timezone: "UTC", to, message: "It is time." },
  ];
  let behindMs = 0;

  async function run(): Promise<void> {
    const process = new Process(world, "the daemon", setup.memoryOfCommands);
    process.clock.now = () => timeline.now - behindMs;
    const opened = workspace.open(process);
    const log = (event: string) => {
      world.trace(workspace.name, event);
      world.findings.cases.add(event);
    };
    const scheduler = schedulerFor(opened, log, () => workspace.linkFor(opened.storage));
    try {
      do {
        const now = process.clock.now();
        await scheduler.look();
        if (process.alive) world.findings.report("fires-once", overlooked(now));
        await process.pause(chance.below(chance.pick([10_000, 40_000, 40_000, 150_000])));
        behindMs = chance.oneIn(5) ? chance.below(Math.min(timeline.now, 2 * MINUTE)) : 0;
      } while (process.alive && timeline.now < LAST_LOOK);
    } catch (error) {
      if (process.alive) world.failWith(error);
    }
    if (!process.alive) timeline.after(chance.below(chance.pick([1000, 100_000])), run);
  }

  function* overlooked(now: number) {
    const [row] = history.rows<{ record: string }>("SELECT record FROM schedules");
    const { after, held } = JSON.parse(row?.record ?? "{}");
    const latest = now - (now % MINUTE);
    if (!held && !(after >= latest)) yield `the time ${latest} has come, and is not on record`;
  }

  timeline.after(chance.below(2000), run);
}
