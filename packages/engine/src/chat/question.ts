import { childrenOf, type State, type Thread } from "@troupe/coordinator";
import type { Store } from "../workspace/site.js";

/** What an escalated thread asks. For a channel, that is the words of the members who stopped its round. */
export function questionOf(store: Store, state: State, thread: Thread): string {
  const { round, answer } = thread;
  const stopping = childrenOf(state, thread).filter(
    ({ seat, escalated, needsRework }) =>
      round &&
      seat?.wave === round.wave &&
      // A verdict stops the round that is out of passes, and the nested rounds carried it up.
      (escalated || (needsRework && (round.phase === "stopped" || thread.needsRework))),
  );
  if (stopping.length === 0) return answer === null ? "" : store.messages.get(answer).body;
  return stopping
    .map((member) => {
      const words = questionOf(store, state, member);
      return member.target === "persona" ? `${member.to}: ${words}` : words;
    })
    .join("\n\n");
}
