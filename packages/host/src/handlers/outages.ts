import type { OutageWait, Session, State } from "@troupe/coordinator";
import { modelOf } from "@troupe/coordinator";
import { runtimeKind } from "@troupe/declarations";
import { accountOf, type Credentials, type Outage } from "@troupe/models";
import { catalogueOfState, type Storage } from "@troupe/workspace";

// A host's back-offs live in its memory. The outages recorded on sessions carry a pause over to the next host.

const binds = (wait: OutageWait, account: string, now: number) =>
  wait.until > now && (wait.account ?? account) === account;

/** Finds the longest pause on record for an account and a model. The records are read at the first call. */
export function recordedOutages(storage: Storage) {
  let waits: (OutageWait & { model: string })[] | undefined;
  return (account: string, model: string): Outage | undefined => {
    const { store, clock } = storage;
    waits ??= store.operations.ids("open").flatMap((id) => {
      const state = store.operations.load(id);
      const asked = (session: Session) => modelOf(catalogueOfState(store, state), state, session);
      return state.sessions
        .values()
        .flatMap((session) => (session.outage ? { ...session.outage, model: asked(session) } : []));
    });
    const [longest] = waits
      .filter((wait) => wait.model === model && binds(wait, account, clock.now()))
      .sort((a, b) => b.until - a.until);
    if (!longest) return undefined;
    const { code, msg } = longest.cause;
    return { code, cause: msg.replace(/\.$/, ""), remedy: "Wait a while", retryAt: longest.until };
  };
}

/** Claude Code does its own retrying, so its program is not started before the pause that it was in has ended. */
export function heldBackUntil(
  { store, clock }: Storage,
  state: State,
  { outage, persona }: Session,
  credentials: () => Credentials,
): number | undefined {
  if (!outage || !binds(outage, accountOf({ credentials: credentials() }), clock.now()))
    return undefined;
  const kind = runtimeKind(catalogueOfState(store, state).persona(persona) ?? {});
  return kind === "claude-code" ? outage.until : undefined;
}
