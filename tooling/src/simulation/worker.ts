import { parentPort } from "node:worker_threads";
import { type Outcome, play } from "./play.js";

/** Plays each batch of seeds that it is sent, and answers with their outcomes. */
parentPort?.on("message", async ({ seeds, traced }: { seeds: number[]; traced: boolean }) => {
  const outcomes: (Outcome & { seed: number; trace: string[] })[] = [];
  for (const seed of seeds) {
    const trace: string[] = [];
    const outcome = await play(seed, traced ? (line) => trace.push(line) : undefined);
    outcomes.push({ seed, trace, ...outcome });
  }
  parentPort?.postMessage(outcomes);
});
