import assert from "node:assert/strict";
import { besideLangGraph, withLibraries } from "../harness/libraries.mjs";
import { modelHops, modelRounds } from "../harness/model.mjs";

const onBoth = ({ troupe, langGraph }, ...work) =>
  troupe.run(...work).then(() => langGraph.run(...work));

/** `run` does `amount` hops or rounds on both sides. */
const WORKS = [
  {
    work: "a hop, on an app's runtime",
    amount: 50,
    run: (sides, amount) => onBoth(sides, "hops", amount),
  },
  { work: "a hop, on the built-in runtime", amount: 50, run: modelHops },
  {
    work: "a round of 100, on an app's runtime",
    amount: 2,
    run: (sides, amount) => onBoth(sides, "rounds", 100, amount),
  },
  {
    work: "a round of 100, on the built-in runtime",
    amount: 2,
    run: (sides, amount) => modelRounds(sides, 100, amount),
  },
];

/** Counts the system calls that wait for the disk. It needs strace. */
export default function syncs() {
  return withLibraries(
    async (sides) => {
      const figures = [];
      for (const { work, amount, run } of WORKS) {
        // Subtracting a short run from one twice as long cancels out the cost of creating and closing a database.
        const short = await syncsDuring(sides, () => run(sides, amount));
        const long = await syncsDuring(sides, () => run(sides, 2 * amount));
        const [ours, peer] = [(long.ours - short.ours) / amount, (long.peer - short.peer) / amount];
        assert(ours > 0 && peer > 0, `No sync was counted for ${work}.`);
        figures.push({ work, value: ours, unit: "syncs", beside: besideLangGraph(peer) });
      }
      return figures;
    },
    { countSyncs: true },
  );
}

async function syncsDuring({ troupe, langGraph }, run) {
  const [ours, peer] = [troupe.syncs(), langGraph.syncs()];
  await run();
  return { ours: troupe.syncs() - ours, peer: langGraph.syncs() - peer };
}
