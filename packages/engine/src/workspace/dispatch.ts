import { substitution } from "@troupe/composer";
import { type Command, type Decision, decide, type State } from "@troupe/coordinator";
import type { Warning } from "@troupe/core";
import { type Catalogue, frozenCatalogue, type LiveCatalogue } from "../team/catalogue.js";
import type { Site, Store } from "./site.js";

/** The one write path: load the state, decide, and store the decision in one transaction. */
export function dispatch(site: Site, operation: string, command: Command): Decision {
  return site.write((store) => {
    const before = store.operations.load(operation);
    const catalogue = frozenCatalogue(store, before.operation.catalogue);
    return record(site, store, before, command, decideNow(site, before, command, catalogue));
  });
}

/**
 * Decides a command that opens an operation. There is no state to lock yet, so a refusal comes before
 * the workspace is touched. The function returned stores the decision and freezes the declarations.
 */
export function prepareOpening(site: Site, command: Command, catalogue: LiveCatalogue) {
  const decision = decideNow(site, undefined, command, catalogue);
  return (): Decision =>
    site.write((store) => {
      catalogue.freeze(store);
      return record(site, store, undefined, command, decision);
    });
}

function decideNow(site: Site, state: State | undefined, command: Command, catalogue: Catalogue) {
  const now = site.clock.now();
  const context = { now, ids: site.ids, catalogue, wording: { substitution } };
  return { ...decide(state, command, context), at: now };
}

function record(
  site: Site,
  store: Store,
  before: State | undefined,
  command: Command,
  decision: Decision & { at: number },
): Decision {
  const { state, facts, effects, at } = decision;
  const warnings = [...decision.warnings, ...changedDeclarations(store, decision)];
  const author = "from" in command ? command.from.name : "__host__";
  const stream = state.operation.id;
  const events = facts.map((fact) => ({ id: site.ids("event"), stream, author, at, fact }));
  store.commit({ before, after: state, events, effects });
  return { ...decision, warnings };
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
