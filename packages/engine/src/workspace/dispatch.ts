import { briefing, report, substitution, turnedAway } from "@troupe/composer";
import { type Command, type Decision, decide, type State } from "@troupe/coordinator";
import type { Warning } from "@troupe/core";
import { ownedElsewhere, runsElsewhere } from "../machines/binding.js";
import type { Catalogue, LiveCatalogue } from "../team/catalogue.js";
import { frozenCatalogue } from "../team/frozen-catalogue.js";
import { dueForWorkingCopy, isWorkingCopyFree } from "./line.js";
import type { Site, Store } from "./site.js";

/** An operation's id, or the declarations that a new one is to run on. */
export type Subject = string | LiveCatalogue;

/**
 * The one write path: load the state, decide, and store the decision in one transaction.
 * `adopted` is what an operation from another machine is to run on here.
 */
export function dispatch(
  site: Site,
  subject: Subject,
  command: Command,
  adopted?: LiveCatalogue,
): Decision {
  return site.write(() => dispatchWithin(site, subject, command, adopted));
}

/** For a `write` that is undone whole if this throws. It saves a savepoint, and the pages that one copies. */
export function dispatchWithin(
  site: Site,
  subject: Subject,
  command: Command,
  adopted?: LiveCatalogue,
): Decision {
  const { store } = site;
  const { before, decision, at } = decideNow(site, subject, command, adopted);
  const { state, facts, effects } = decision;
  const warnings = [...decision.warnings, ...changedDeclarations(store, decision)];
  const author = "from" in command ? command.from.name : "__host__";
  const stream = state.operation.id;
  const events = facts.map((fact) => ({ id: site.ids("event"), stream, author, at, fact }));

  if (typeof subject !== "string") subject.freeze(store);
  adopted?.freeze(store);
  store.commit({ before, after: state, events, effects });
  for (const fact of facts) {
    if (fact.type === "thread-opened") store.board.linkThread(fact.thread, at);
  }
  if (before?.operation.lease === "held" && state.operation.lease !== "held") passLeaseOn(site);
  return { ...decision, warnings };
}

/** Throws what `dispatch` would throw now, and touches nothing. */
export function rehearse(site: Site, subject: Subject, command: Command): void {
  site.store.read(() => decideNow(site, subject, command));
}

function decideNow(site: Site, subject: Subject, command: Command, adopted?: Catalogue) {
  const { store, ids } = site;
  const before = typeof subject === "string" ? store.operations.load(subject) : undefined;
  if (before && command.type !== "take-over" && runsElsewhere(store, before.operation.id)) {
    throw ownedElsewhere(store, before.operation.id);
  }
  const catalogue = adopted ?? (before ? catalogueOfState(store, before) : (subject as Catalogue));
  const chain = before?.operation.chain ?? ("passage" in command ? command.passage.chain : null);
  const at = site.clock.now();
  const decision = decide(before, command, {
    now: at,
    ids,
    catalogue,
    wording: { substitution, turnedAway, briefing, report },
    message: store.messages.get,
    isWorkingCopyFree: () => isWorkingCopyFree(store, chain?.id),
  });
  return { before, decision, at };
}

export function catalogueOfState(store: Store, { operation }: State): Catalogue {
  return frozenCatalogue(store, operation.catalogue);
}

/** In the transaction that freed it, so the working copy is never free while somebody waits for it. */
export function passLeaseOn(site: Site): void {
  for (const next of dueForWorkingCopy(site.store)) dispatch(site, next, { type: "offer-lease" });
}

function changedDeclarations(store: Store, { facts }: Decision): Warning[] {
  return facts.flatMap((fact) => {
    if (fact.type !== "session-opened") return [];
    const { persona, declaration: current } = fact;
    const previous = store.lastRuns.get(persona);
    if (previous === undefined || previous === current) return [];
    const msg = `The declaration of ${persona} differs from the one it last ran under: was ${previous}, is ${current}.`;
    return [{ code: "declaration_changed", msg, persona, previous, current }];
  });
}
