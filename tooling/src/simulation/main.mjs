import { parseArgs } from "node:util";
import { PLANTED_BUGS, seedThatCatches } from "./planted-bugs.mjs";
import { range, simulate } from "./simulator.mjs";

const USAGE = `Usage: pnpm simulate [--seeds COUNT] [--from FIRST] [--cases] [--workers COUNT]
       pnpm simulate --seed SEED
       pnpm simulate --planted [NAME…] [--seeds COUNT] [--from FIRST] [--workers COUNT]`;
const PROGRESS_EVERY = 10_000;

function readOptions() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      seeds: { type: "string" },
      from: { type: "string", default: "1" },
      seed: { type: "string" },
      workers: { type: "string" },
      cases: { type: "boolean" },
      planted: { type: "boolean" },
    },
  });
  values.seeds ??= values.planted ? "20000" : "100000";
  const number = (name) => {
    if (/^[1-9]\d{0,8}$/.test(values[name])) return Number(values[name]);
    throw new Error(`--${name} takes a whole number from 1 to 999999999, not "${values[name]}".`);
  };
  const traced = values.seed !== undefined;
  const seeds = traced ? [number("seed")] : range(number("from"), number("seeds"));
  const workers = values.workers === undefined ? undefined : number("workers");
  const named = positionals.map((name) => {
    const bug = values.planted && PLANTED_BUGS.find((bug) => bug.name === name);
    if (bug) return bug;
    throw new Error(`"${name}" is no planted bug, or --planted is missing.`);
  });
  const bugs = named.length > 0 ? named : PLANTED_BUGS;
  return { seeds, traced, workers, bugs, showCases: values.cases, planted: values.planted };
}

async function playSeeds({ seeds, traced, workers, showCases }) {
  const counts = new Map();
  let [played, failed] = [0, 0];
  const onOutcome = ({ seed, trace, violation, cases }) => {
    played += 1;
    for (const line of trace) console.log(line);
    for (const kind of cases) counts.set(kind, (counts.get(kind) ?? 0) + 1);
    if (played % PROGRESS_EVERY === 0) console.error(`${played} of ${seeds.length} seeds`);
    if (!violation) return;
    failed += 1;
    console.log(`Seed ${seed} breaks ${violation.invariant}: ${violation.problem}`);
    if (!traced) console.log(`  Repeat it with \`pnpm simulate --seed ${seed}\`.`);
  };
  await simulate({ seeds, traced, workers, onOutcome });
  for (const [kind, count] of showCases ? [...counts].sort() : []) {
    console.log(`${String(count).padStart(8)}  ${kind}`);
  }
  console.log(`${played} played and ${failed} failed, in ${Math.round(process.uptime())} s.`);
  process.exitCode = failed > 0 ? 1 : 0;
}

async function plantBugs({ seeds, workers, bugs }) {
  let missed = 0;
  for (const bug of bugs) {
    try {
      const { seed, violation } = await seedThatCatches(bug, seeds, workers);
      console.log(`caught  ${bug.name}: seed ${seed} breaks ${violation.invariant}`);
    } catch (error) {
      missed += 1;
      console.log(`FAILED  ${bug.name}: ${Object(error).message}`);
    }
  }
  console.log(`${bugs.length - missed} of ${bugs.length} planted bugs were caught.`);
  process.exitCode = missed > 0 ? 1 : 0;
}

let options;
try {
  options = readOptions();
} catch (error) {
  console.error(`${Object(error).message}\n${USAGE}`);
  process.exit(2);
}
process.once("SIGINT", () => process.exit(130));
await (options.planted ? plantBugs(options) : playSeeds(options));
