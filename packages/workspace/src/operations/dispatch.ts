import {
  briefing,
  commissionClosed,
  noAnswerEscalation,
  noWorktree,
  replyToQuestion,
  report,
} from "@troupe/composer";
import {
  type Command,
  type Decision,
  decide,
  pendingEffects,
  type State,
} from "@troupe/coordinator";
import type { Warning } from "@troupe/core";
import type { Rule } from "@troupe/declarations";
import type { Catalogue, LiveCatalogue } from "../catalogue/catalogue.js";
import { catalogueOf, catalogueOfState } from "../catalogue/frozen.js";
import { type Change, commit } from "../storage/commit.js";
import type { Storage, Store } from "../storage/storage.js";
import type { Caller } from "./caller.js";
import { ownedElsewhere, runsElsewhere } from "./find.js";
import { dueForWorkingCopy, isWorkingCopyFree } from "./line.js";
import { endPause } from "./paused.js";
import { reopenItem, runBudgetStop, settleItem } from "./run-items.js";
import { sharedBudgetStop } from "./shared-budgets.js";

/** An operation's id, or the declarations that a new one is to run on. */
export type Subject = string | LiveCatalogue;

const WORDING = {
  noAnswerEscalation,
  commissionClosed,
  briefing,
  replyToQuestion,
  report,
  noWorktree,
};

interface Loaded {
  store: Store;
  state: State | undefined;
  catalogue: Catalogue;
}

/** Commits a command to an operation. `adopted` is the local catalogue for an operation from another machine. */
export function dispatch(
  storage: Storage,
  subject: Subject,
  command: Command,
  adopted?: LiveCatalogue,
): Decision {
  return commit(storage, operationChange(storage, subject, command, adopted));
}

export function operationChange(
  storage: Storage,
  subject: Subject,
  command: Command,
  adopted?: LiveCatalogue,
): Change<Loaded, Decision> {
  return {
    author: "from" in command ? command.from.name : "__host__",

    load(store) {
      if (typeof subject !== "string") return { store, state: undefined, catalogue: subject };
      const state = store.operations.load(subject);
      if (command.type !== "take-over" && runsElsewhere(store, subject)) {
        throw ownedElsewhere(store, subject);
      }
      return { store, state, catalogue: adopted ?? catalogueOfState(store, state) };
    },

    decide({ store, state, catalogue }, now) {
      const chain = state?.operation.chain ?? ("passage" in command ? command.passage.chain : null);
      const decision = decide(state, command, {
        now,
        ids: storage.ids,
        catalogue,
        wording: WORDING,
        message: store.messages.get,
        sharedBudgetStop: (session) => state && sharedBudgetStop(storage, state, session),
        isWorkingCopyFree: () => isWorkingCopyFree(store, chain?.id),
      });
      decision.warnings.push(...changedDeclarations(store, decision));
      return decision;
    },

    placeOf({ state: { operation } }, { operations }) {
      return { stream: operation.id, previous: operations.versionOf(operation.id) ?? null };
    },

    save(store, { before: { state: before, catalogue }, decision, events }) {
      const { state: after, effects, quoted } = decision;
      if (typeof subject !== "string") subject.freeze(store);
      adopted?.freeze(store);
      const allEffects = () => pendingEffects(after, catalogue);
      store.saveOperation({ before, after, events, effects, quoted, allEffects });
      if ("from" in command && command.from.kind === "person" && !command.from.via)
        endPause(store, after.operation.id);
      if (command.type === "resume" && runBudgetStop(store, after))
        store.runs.exempt(after.operation.id);
      if (before?.operation.open && !after.operation.open) settleItem(storage, after, catalogue);
      if (command.type === "discard") reopenItem(storage, after);
      if (before?.operation.lease === "held" && after.operation.lease !== "held")
        passLeaseOn(storage);
    },
  };
}

/** Call it in the transaction that freed the working copy, so that it is never free while somebody waits for it. */
export function passLeaseOn(storage: Storage): void {
  for (const next of dueForWorkingCopy(storage.store))
    dispatch(storage, next, { type: "offer-lease" });
}

function changedDeclarations(store: Store, { facts }: Decision): Warning[] {
  const opened = facts.filter((fact) => fact.type === "session-opened");
  return opened.flatMap(({ persona, declaration: current }) => {
    const previous = store.lastRuns.get(persona);
    if (previous === undefined || previous === current) return [];
    const msg = `The declaration of ${persona} differs from the one it last ran under: was ${previous}, is ${current}.`;
    return [{ code: "declaration_changed", msg, persona, previous, current }];
  });
}

/** The copy of a rule that a session's operation froze, if it has one. The reading is recorded. */
export function readFrozenRule(
  storage: Storage,
  caller: Caller,
  subject: string,
): Rule | undefined {
  if (caller.kind !== "session") return undefined;
  const { operation, session } = caller;
  const frozen = catalogueOf(storage, operation).rule(subject);
  if (!frozen) return undefined;
  const { text: _, ...rule } = frozen;
  dispatch(storage, operation, {
    type: "ask-for-rules",
    session,
    subjects: [subject],
    via: "menu",
  });
  return rule;
}
