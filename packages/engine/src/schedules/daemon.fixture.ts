import { systemClock } from "@troupe/core";
import { workspaceAt } from "@troupe/workspace";
import { expect, onTestFinished } from "vitest";
import { schedulerFor } from "../scheduler.js";

export const hourly = (more = "", cron = "0 * * * *") => ({
  "nxs.yaml": `schedules:\n  - {name: sort, cron: "${cron}", to: triager, message: Sort them.${more}}\n`,
});

export const instant = (time) => Date.parse(`${time.includes("T") ? time : `2026-01-05T${time}`}Z`);

/** The daemon's part in a team's schedules, on a clock that `at` sets. */
export function daemonOf(team, variables = {}) {
  let now;
  const env = { ...team.env, ...variables };
  const workspace = workspaceAt(team.root, env, { clock: { ...systemClock, now: () => now } });
  onTestFinished(() => workspace.storage.close());
  const logged = [];
  const start = () =>
    schedulerFor(workspace, (event, details) => logged.push({ event, ...details }));
  let scheduler = start();
  return {
    env,
    restart() {
      scheduler = start();
    },
    /** Runs the scheduler at each of these times, and returns what it logged, such as `fired 07:00`. */
    async at(...times) {
      for (const time of times) {
        now = instant(time);
        await scheduler.look();
      }
      return logged
        .splice(0)
        .map(({ event, due, code, machine }) =>
          [event.replace("schedule_", ""), due.slice(11, 16), code ?? machine ?? []]
            .flat()
            .join(" "),
        );
    },
  };
}

export const allEnded = (team) =>
  expect.poll(async () => (await team.status()).operations).toEqual([]);
