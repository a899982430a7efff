import { abilitiesOf } from "@troupe/composer";
import { findPersona } from "@troupe/coordinator";
import type { Masker } from "@troupe/core";
import type { Persona, Settings } from "@troupe/declarations";
import type { Edit } from "@troupe/store";
import {
  type Caller,
  type Catalogue,
  catalogueOf,
  commit,
  type Declarations,
  liveCatalogue,
  partyOf,
  readSettings,
  readTeam,
  type Storage,
  type Store,
  secretsOf,
  validTeam,
  withRules,
} from "@troupe/workspace";

/** Somebody who reads the state. */
export interface Reader {
  storage: Storage;
  caller: Caller;
}

/**
 * A session or a step's command sees only the operations in the same scope as its own. A person sees all. What belongs
 * to no operation counts as having no scope, like an operation that was sent without one.
 */
export function isInScope(
  { storage: { store }, caller }: Reader,
  operation: string | undefined,
): boolean {
  const own = caller.kind === "session" ? caller.operation : caller.inStep;
  if (own === undefined || own === operation) return true;
  const scopeOf = (id: string | undefined) => id && store.operations.load(id).operation.scope;
  return scopeOf(store.operations.ofThread(own)) === scopeOf(operation);
}

/** Somebody who is also known to the team: by name, and a persona by what it may do. */
export interface TeamCaller extends Reader {
  declarations: Declarations;
  /** The environment of the caller's work, if it differs from that of `declarations`. */
  env?: Declarations["env"];
}

/** The settings that the caller is bound by. A person's are read from the folder. */
async function settingsFor({ storage, caller, declarations }: TeamCaller): Promise<Settings> {
  if (caller.kind === "session") return catalogueOf(storage, caller.operation).settings;
  return readSettings(declarations);
}

/** Masks the secrets of the workspace, of the caller's environment, and of a session's worktree. */
export function maskerOf(who: TeamCaller, settings: Settings): Masker {
  const { storage, caller, declarations, env = declarations.env } = who;
  const spec =
    caller.kind === "session" ? storage.store.specs.get(caller.session)?.spec : undefined;
  const workingCopy = spec?.root ?? declarations.root;
  // An app may change its environment between calls.
  const now = caller.kind === "person" ? { ...env } : env;
  return secretsOf({ declarations, workingCopy, env: now }, settings).current();
}

export const maskerFor = async (who: TeamCaller) => maskerOf(who, await settingsFor(who));

/** A person sees the folder; a session sees what its operation runs on. */
export async function catalogueFor({
  storage,
  caller,
  declarations,
}: TeamCaller): Promise<Catalogue> {
  if (caller.kind === "session") return catalogueOf(storage, caller.operation);
  return withRules(declarations, await validTeam(declarations));
}

/** Whether the caller can run a command. A person can run them all. */
export async function commandsOf(who: TeamCaller): Promise<(command: string) => boolean> {
  if (who.caller.kind === "person") return () => true;
  return abilitiesOf(findPersona(await catalogueFor(who), who.caller.name) as Persona).runs;
}

/**
 * Commits edits to the board or the memories, under a name that no person shares with a persona.
 * `decide` masks the texts that it stores. `onSaved` runs in the same transaction.
 */
export async function commitEdits<Decision extends { facts: Edit["fact"][] }>(
  who: TeamCaller,
  stream: "board" | "memory",
  decide: (store: Store, made: { author: string; at: number }, masker: Masker) => Decision,
  onSaved?: (decision: Decision) => void,
): Promise<Decision> {
  const { storage, caller, declarations } = who;
  const catalogue =
    caller.kind === "session"
      ? catalogueOf(storage, caller.operation)
      : liveCatalogue(await readTeam(declarations));
  const { name: author } = caller.kind === "session" ? caller : partyOf(caller, catalogue);
  const masker = maskerOf(who, catalogue.settings);
  return commit(storage, {
    author,
    // An edit reads only the items or memories that it comes to need.
    load: (store) => store,
    decide: (store, at) => decide(store, { author, at }, masker),
    placeOf: () => ({ stream }),
    save(store, { events, decision }) {
      for (const event of events) store.saveEdit(event);
      onSaved?.(decision);
    },
  });
}
