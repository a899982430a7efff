import { setTimeout as sleep } from "node:timers/promises";
import { kill } from "../rig/processes.mjs";
import { startRig, until } from "../rig/rig.mjs";
import { busyModel, FILES, TARGETS } from "./team.mjs";
import { verdictOn } from "./verdict.mjs";

const PEOPLE = 2;
/** Nobody sends more while this many operations are open, so that work also ends between the kills. */
const MOST_OPEN = 8;
const LONGEST_PAUSE_MS = 1200;

/** The seed fixes the pauses and the choices. What a process is doing at that moment is up to the machine. */
export async function killAtRandom({ kills, seed }) {
  const rig = await startRig(FILES, busyModel());
  /** @type {string[]} */
  const seen = [];
  const record = { receipts: [], problems: seen, killed: { host: 0, command: 0 }, over: false };
  try {
    const people = Array.from({ length: PEOPLE }, (_, person) =>
      keepSending(rig, record, person, randomNumbers(seed + person + 1)),
    );
    // If the work comes to a standstill, the verdict says where.
    await keepKilling(rig, record.killed, kills, randomNumbers(seed)).catch(({ message }) =>
      record.problems.push(message),
    );
    record.over = true;
    await Promise.all(people);
    const { problems, ...counts } = await verdictOn(rig, record.receipts);
    return { killed: record.killed, ...counts, problems: [...record.problems, ...problems] };
  } finally {
    await rig.close();
  }
}

async function keepKilling(rig, killed, kills, random) {
  while (killed.host + killed.command < kills) {
    const kind = killed.host <= killed.command ? "host" : "command";
    const [pause, choice] = [random(), random()];
    const candidates = () => rig.processes().filter((process) => process.kind === kind);
    await until(`a ${kind} runs`, () => candidates().length > 0);
    await sleep(pause * LONGEST_PAUSE_MS);
    const running = candidates();
    const victim = running[Math.floor(choice * running.length)];
    if (victim && kill(victim.pid, "SIGKILL")) killed[kind]++;
  }
}

async function keepSending(rig, record, person, random) {
  const pick = (items) => items[Math.floor(random() * items.length)];
  async function nxc(...args) {
    const { code, signal, json, stderr } = await rig.run(["nxc", ...args]);
    if (code === 0 || signal === "SIGKILL") return json;
    record.problems.push(`nxc ${args.join(" ")} failed: ${json?.error?.msg ?? stderr}`);
  }
  for (let count = 0; !record.over; count++) {
    if ((await nxc("status"))?.operations.length >= MOST_OPEN) continue;
    const mark = `[person ${person}.${count}]`;
    const earlier = record.receipts.slice(-5).filter(({ target }) => target === "persona");
    const receipt =
      earlier.length > 0 && random() < 0.25
        ? await nxc("reply", "--thread", pick(earlier).thread_id, mark)
        : await nxc("send", "--to", pick(TARGETS), mark);
    if (receipt) record.receipts.push({ ...receipt, mark });
  }
}

/** Park and Miller's generator: numbers from 0 up to 1. */
function randomNumbers(seed) {
  const MODULUS = 2 ** 31 - 1;
  let state = ((seed * 1_000_003) % (MODULUS - 1)) + 1;
  return () => {
    state = (state * 48_271) % MODULUS;
    return state / MODULUS;
  };
}
