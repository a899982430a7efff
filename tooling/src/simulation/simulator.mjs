import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { ROOT } from "../checkout/paths.mjs";
import { bundle } from "./build/bundle.mjs";

const BATCH = 50;
/** A run makes much garbage, and little of it lives long. */
const resourceLimits = { maxYoungGenerationSizeMb: 192 };

/**
 * Builds the simulation and plays the seeds on every core.
 * @param {object} options
 * @param {number[]} options.seeds
 * @param {(outcome: any) => void} options.onOutcome Is told of each seed, in no fixed order.
 * @param {boolean} [options.traced]
 * @param {number} [options.workers]
 * @param {import("./build/bundle.mjs").PlantedBug} [options.bug]
 * @param {AbortSignal} [options.signal] Once it is aborted, no further batch of seeds begins.
 */
export async function simulate({ seeds, onOutcome, traced = false, workers, bug, signal }) {
  const batch = signal ? 2 : BATCH;
  // Inside the checkout, where the bundle finds SQLite.
  const folder = mkdtempSync(join(ROOT, "dist-simulation-"));
  const remove = () => rmSync(folder, { recursive: true, force: true });
  const left = [...seeds];

  async function playBatches(script) {
    const worker = new Worker(script, { env: {}, resourceLimits });
    try {
      while (left.length > 0 && !signal?.aborted) {
        worker.postMessage({ seeds: left.splice(0, batch), traced, bias: bug?.bias });
        const [outcomes] = await once(worker, "message");
        for (const outcome of outcomes) onOutcome(outcome);
      }
    } finally {
      await worker.terminate();
    }
  }

  process.once("exit", remove);
  try {
    const script = await bundle(folder, bug);
    const length = Math.min(workers ?? availableParallelism(), Math.ceil(left.length / BATCH));
    await Promise.all(Array.from({ length }, () => playBatches(script)));
  } finally {
    process.off("exit", remove);
    remove();
  }
}

export const range = (from, count) => Array.from({ length: count }, (_, index) => from + index);
