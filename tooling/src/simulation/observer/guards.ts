import type { Rule, RuleBindings } from "@troupe/declarations";
import { BEFORE_PUSH, BEFORE_REPLY } from "../world/team.js";
import { NONE, type Watcher } from "./invariant.js";
import { sessionIn } from "./ledger.js";

/** A guarded action comes from a response whose request held the rule's text. No record is believed. */
export const readBeforeActing: Watcher = ({ ledger, declared, world }) => {
  const newestRequests = new Map<string, string>();

  /** Those of the steps that a thread stands in, through nested channels. */
  function bindingsAt(thread: string): (RuleBindings | undefined)[] {
    const { seat, parent } = ledger.thread(thread);
    if (!seat || !parent) return [];
    const channel = declared.channel(ledger.thread(parent).to);
    return [channel, channel?.steps.find(({ id }) => id === seat.station), ...bindingsAt(parent)];
  }

  function* check(session: string, { subject, body }: Rule, action: string) {
    const { persona, thread } = ledger.session(session);
    const bindings = [declared, declared.persona(persona), ...bindingsAt(thread)];
    if (!bindings.some((it) => it?.guards?.some((guard) => guard.subject === subject))) return;
    world.observer.met(`guarded ${action}`);
    if (!newestRequests.get(session)?.includes(body))
      yield `the ${action} of ${session} came without ${subject} in view`;
  }

  return {
    modelAsked(session, conversation) {
      if (conversation !== undefined) newestRequests.set(session, conversation);
      return NONE;
    },
    commandRan: (session, line) =>
      line.startsWith("git push") ? check(session, BEFORE_PUSH, "push") : NONE,
    logged({ fact }) {
      if (fact.type !== "message-posted" || fact.message.kind !== "answer") return NONE;
      const session = sessionIn(fact.message.from);
      return session && ledger.session(session).persona
        ? check(session, BEFORE_REPLY, "reply")
        : NONE;
    },
  };
};
