import { availableParallelism, cpus, loadavg } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { DIST } from "../checkout.mjs";
import { startTrial } from "../trial.mjs";
import { measure } from "./measure.mjs";

const ROUNDS = 21;
const NXC = join(DIST, "nxc.js");

const trial = await startTrial(await import(pathToFileURL(join(DIST, "testing.js")).href));
const node = (...args) => trial.run(process.execPath, args);

/** The first row is the yardstick. A row may take at most `limit` times as long. */
const ROWS = [
  { name: "node -e 0", task: () => node("-e", "0") },
  { name: "nxc status", task: () => node(NXC, "status"), limit: 5 },
  { name: "nxc list", task: () => node(NXC, "list") },
];

try {
  // A finished operation, so that the commands open a real database.
  await trial.ask(NXC);
  await trial.idle(NXC);
  report(
    await measure(
      ROWS.map((row) => row.task),
      ROUNDS,
    ),
  );
} finally {
  await trial.close();
}

function report(medians) {
  const machine = `${availableParallelism()} cores of ${cpus()[0]?.model}, load ${loadavg()[0]?.toFixed(1)}`;
  console.log(`Medians of ${ROUNDS} interleaved runs. Node ${process.version}, ${machine}.\n`);
  const width = Math.max(...ROWS.map((row) => row.name.length));
  for (const [index, { name, limit }] of ROWS.entries()) {
    const ratio = medians[index] / medians[0];
    const isOver = limit !== undefined && ratio > limit;
    const verdict = limit ? `  ${isOver ? "OVER" : "within"} the limit of ${limit}x` : "";
    console.log(
      `${name.padEnd(width)} ${medians[index].toFixed(0).padStart(6)} ms ${ratio.toFixed(1).padStart(5)}x${verdict}`,
    );
    if (isOver) process.exitCode = 1;
  }
}
