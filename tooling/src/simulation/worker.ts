import { parentPort } from "node:worker_threads";
import { type Outcome, play } from "./play.js";
import { BIASES, type Bias } from "./scenario/bias.js";
import { Chance } from "./scenario/chance.js";

interface Batch {
  seeds: number[];
  traced: boolean;
  /** If set, seeds with any other bias are left out. */
  bias: Bias | undefined;
}

/** Plays each batch of seeds that it is sent, and answers with their outcomes. */
parentPort?.on("message", async ({ seeds, traced, bias }: Batch) => {
  const outcomes: (Outcome & { seed: number; trace: string[] })[] = [];
  // Refusals and crashes are errors too, and their stacks would only cost time.
  Error.stackTraceLimit = traced ? 20 : 0;
  for (const seed of seeds) {
    if (bias && new Chance(seed).weighted(BIASES) !== bias) continue;
    const trace: string[] = [];
    const outcome = await play(seed, traced ? (line) => trace.push(line) : undefined);
    outcomes.push({ seed, trace, ...outcome });
  }
  parentPort?.postMessage(outcomes);
});
