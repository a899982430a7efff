import { runtimeTexts } from "@troupe/composer";
import { closeOpenCalls, outcomeOf, toExchanges } from "../turn/exchanges.js";
import { answerToRepeats } from "../turn/repeats.js";
import type { Runtime } from "../turn/turn.js";
import { Run } from "./run.js";
import { saveSession, takeSavedSession } from "./saved-session.js";

export interface AcpOptions {
  name: string;
  /** The program and its arguments, which may hold `{model}`. */
  acp: readonly string[];
  /** The session's own folder. It holds the id of the agent's copy of the conversation. */
  folder: string;
}

/** Another agent's own loop and tools, over the Agent Client Protocol. One process for each turn. */
export function acpRuntime({ name, acp, folder }: AcpOptions): Runtime {
  return {
    async runTurn(turn) {
      if (turn.hasReplied()) return { kind: "ended" };
      const exchanges = toExchanges(turn.transcript.read());
      const settled = outcomeOf(exchanges);
      if (settled) return settled;
      const answer = answerToRepeats(exchanges);
      if (answer?.kind === "stuck") return answer;
      if (turn.signal.aborted || !turn.mayRequest()) return { kind: "ended" };

      closeOpenCalls(turn);
      const { saved, wasCutShort } = takeSavedSession(folder, turn.access.root);
      if (wasCutShort) {
        turn.transcript.append({ kind: "output", text: runtimeTexts.acp.lostUsage(name) });
      }
      await turn.transcript.saved();
      const command = acp.map((word) => word.replaceAll("{model}", () => turn.model));
      const { outcome, session } = await new Run(turn, name, command).toEnd(saved);
      // The agent's copy may be continued only if our transcript holds everything that the copy holds.
      await turn.transcript.saved();
      saveSession(folder, session);
      return outcome;
    },
  };
}
