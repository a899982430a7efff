import { builtInRuntime, type Runtime } from "@troupe/runtime";
import type { SimulatedSite } from "../world/site.js";
import { runningTurns } from "../world/turn.js";

/** The built-in runtime itself, with the observer told when it starts and stops. */
export async function runtimeFor(
  site: SimulatedSite,
  _: unknown,
  session: string,
): Promise<Runtime> {
  const { observer } = site.process.world;
  return {
    async runTurn(turn) {
      const running = { site, session };
      runningTurns.set(turn.signal, running);
      observer.turnBegan(running);
      try {
        return await builtInRuntime.runTurn(turn);
      } finally {
        observer.turnEnded(running);
      }
    },
  };
}
