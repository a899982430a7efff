import { availableParallelism, cpus, loadavg } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { DIST } from "../checkout.mjs";
import { startTrial } from "../trial.mjs";
import { addSkills } from "./large-team.mjs";
import { measure } from "./measure.mjs";

const ROUNDS = Number(process.argv[2] ?? 21);
const NXC = join(DIST, "nxc.js");

const testing = await import(pathToFileURL(join(DIST, "testing.js")).href);
const trials = await Promise.all([trialWith(0), trialWith(1000), trialWith(10_000)]);
const [small, large, huge] = trials;
/** The thread that the last `send` opened, until it is answered. */
let pending;

const nxc = (trial, ...args) => trial.run(process.execPath, [NXC, ...args]);
const list = (trial) => nxc(trial, "list");
async function send(trial) {
  const receipt = await nxc(trial, "send", "--to", "reader", "What is the password?", "--json");
  pending = { trial, thread: JSON.parse(receipt).thread_id };
}

/**
 * The first row is the yardstick. A row may take at most `limit` times as long. Ten times the
 * skills may cost ten times the extra, which gives a limit from the ratios of the two rows above.
 */
const ROWS = [
  { name: "node -e 0", task: () => small.run(process.execPath, ["-e", "0"]) },
  { name: "nxc status", task: () => nxc(small, "status"), limit: () => 5 },
  ...Object.entries({ "nxc list": list, "nxc send": send }).flatMap(([name, command]) => [
    { name, task: () => command(small) },
    { name: `${name}, 1,000 skills`, task: () => command(large), limit: () => 8 },
    {
      name: `${name}, 10,000 skills`,
      task: () => command(huge),
      limit: (above) => above.at(-2) + 10 * (above.at(-1) - above.at(-2)),
    },
  ]),
];

try {
  // A finished operation, so that the commands open a real database.
  for (const trial of trials) await trial.ask(NXC);
  await small.idle(NXC);
  const tasks = ROWS.map((row) => row.task);
  report(await measure(tasks, ROUNDS, settle));
  for (const trial of trials) await trial.idle(NXC);
} finally {
  for (const trial of trials) await trial.close();
}

async function trialWith(skills) {
  const trial = await startTrial(testing);
  addSkills(trial.options.cwd, skills);
  return trial;
}

/** A session that is still running would slow the next row down. */
async function settle() {
  if (pending) await nxc(pending.trial, "wait", "--thread", pending.thread);
  pending = undefined;
}

function report(medians) {
  const machine = `${availableParallelism()} cores of ${cpus()[0]?.model}, load ${loadavg()[0]?.toFixed(1)}`;
  console.log(`Medians of ${ROUNDS} interleaved runs. Node ${process.version}, ${machine}.\n`);
  const width = Math.max(...ROWS.map((row) => row.name.length));
  const ratios = medians.map((median) => median / medians[0]);
  for (const [index, row] of ROWS.entries()) {
    const ratio = ratios[index];
    const limit = row.limit?.(ratios.slice(0, index));
    const isOver = limit !== undefined && ratio > limit;
    const verdict = limit
      ? `  ${isOver ? "OVER" : "within"} the limit of ${limit.toFixed(1)}x`
      : "";
    console.log(
      `${row.name.padEnd(width)} ${medians[index].toFixed(0).padStart(6)} ms ${ratio.toFixed(1).padStart(5)}x${verdict}`,
    );
    if (isOver) process.exitCode = 1;
  }
}
