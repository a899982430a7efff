import { userInfo } from "node:os";
import { type Catalogue, type Party, sessionOf } from "@troupe/coordinator";
import { TroupeError } from "@troupe/core";
import type { Environment } from "@troupe/exec";
import type { Storage } from "../storage/storage.js";

export type Caller =
  /**
   * `inStep`: the caller is a check, a set-up or a precondition of this operation. It may read as a person,
   * but not make a person's decisions.
   * `isAgent`: the caller is the person's own model. It may also send work, but cannot make those decisions either.
   */
  | {
      kind: "person";
      name: string;
      chosen: boolean;
      inStep?: string | undefined;
      isAgent?: boolean;
    }
  | { kind: "session"; session: string; name: string; operation: string };

/** Who is calling: the session whose token this is, or else a person. */
export function identify(storage: Storage, env: Environment): Caller {
  if (!env.NXC_SESSION)
    return { ...person(env), inStep: env.NXC_THREAD || undefined, isAgent: !!env.NXC_AGENT };
  const session = storage.store.specs.sessionOf(env.NXC_SESSION);
  // A session that another machine's take-over has overruled is in no operation any more.
  if (session && storage.store.operations.ofSession(session))
    return sessionCaller(storage, session);
  throw new TroupeError(
    "refused",
    "unknown_session",
    `NXC_SESSION holds a token that ${storage.root} never gave out. Unset it to act as a person.`,
  );
}

export function sessionCaller({ store }: Storage, session: string): Caller {
  const operation = store.operations.ofSession(session) as string;
  const { persona } = sessionOf(store.operations.load(operation), session);
  return { kind: "session", session, name: persona, operation };
}

/** A person under the name that an app gives for one call. */
export function actingAs(caller: Caller, actor: string | undefined): Caller {
  if (actor === undefined) return caller;
  checkPerson(caller, "act under another name");
  if (typeof actor !== "string" || actor.trim() === "") throw badActor(actor, "it is no name");
  return person({ NXC_ACTOR: actor });
}

export function checkPerson(caller: Caller, action: string): void {
  if (caller.kind === "person" && !caller.inStep && !caller.isAgent) return;
  const remedy =
    caller.kind === "person" && caller.inStep
      ? "NXC_THREAD is set, so this is a step's command."
      : "If it is needed, say so in your answer.";
  const msg = `Only a person may ${action}. ${remedy}`;
  throw new TroupeError("refused", "people_only", msg);
}

function person(env: Environment): Extract<Caller, { kind: "person" }> {
  const name = env.NXC_ACTOR?.trim();
  if (!name) return { kind: "person", name: accountName(), chosen: false };
  if (name.startsWith("__")) throw badActor(name, "names that start with __ are the engine's");
  if (/\p{Cc}/u.test(name)) throw badActor(name, "it holds a control character");
  return { kind: "person", name, chosen: true };
}

/** A container may run under an id that has no account. */
function accountName(): string {
  try {
    return userInfo().username;
  } catch {
    return `user-${process.getuid?.()}`;
  }
}

/** The caller as one end of a thread. A person's name is never a persona's. */
export function partyOf(caller: Caller, catalogue: Catalogue): Party {
  const { name } = caller;
  if (caller.kind === "session") return { kind: "session", session: caller.session, name };
  if (caller.isAgent && !caller.inStep)
    return { kind: "person", name: `${name}'s agent`, via: "agent" };
  checkPerson(caller, "act on threads without a session");
  if (!catalogue.handles.includes(name) && !name.startsWith("__")) return { kind: "person", name };
  if (caller.chosen) throw badActor(name, "that is a persona's handle");
  return { kind: "person", name: `the person ${name}` };
}

function badActor(name: string, why: string): TroupeError {
  return new TroupeError(
    "validation",
    "invalid_actor",
    `The actor cannot be ${JSON.stringify(name)}: ${why}. Set NXC_ACTOR, or an app's "actor", to a person's name.`,
  );
}
