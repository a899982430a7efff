import type { Budget } from "@troupe/declarations";

export type Unit = keyof Budget;

/** What an operation, a round or a session has spent. It is absent until there is something to say. */
export interface Account {
  tokens: number;
  /** In billionths of a dollar, so that sums are exact. Null once a model had no price. */
  cost: number | null;
  /** The limits that a person has put in the place of the declared ones. */
  raised: Budget;
}

/** Whose account it is. A round goes by its channel's thread, and is the newest there. */
export interface Holder {
  kind: "operation" | "round" | "session";
  id: string;
}

/** The model that a request asked for, whichever one answered, and its cost as in `Account`. */
export interface Bill {
  model: string;
  cost: number | null;
}

export interface BudgetRaised {
  type: "budget-raised";
  holder: Holder;
  to: Budget;
}
