import type { Reply, Resume, Withdraw } from "../commands.js";
import type { Cause, Party } from "../state.js";

/** Which machine decides for an operation. */
export interface Owner {
  /** Null: the machine on which the operation was opened. */
  machine: string | null;
  /** How often it has been taken from an owner that was not asked. */
  epoch: number;
  /** It goes to this machine as soon as its sessions here have ended. */
  leavingFor: string | null;
  /** Whether the owner has yet to start on it, with declarations of its own. */
  arriving: boolean;
}

export type OwnerFact =
  | { type: "hand-over-asked"; machine: string }
  | { type: "handed-over"; machine: string }
  | { type: "taken-over"; machine: string }
  | { type: "operation-adopted"; catalogue: string }
  /** The session is given the thread so far, and the requests that nobody has read. */
  | { type: "thread-adopted"; thread: string; session: string }
  | { type: "order-settled"; order: string; refusal?: Cause | undefined };

/** What a person may ask of a chat that another machine owns. */
export type Order = Reply | Resume | Withdraw;

export type OwnerCommand =
  /** Decided by the machine that takes, and not by the owner. */
  | { type: "take-over"; machine: string }
  /** Decided on the new owner's declarations. `refusal`: they do not load. */
  | { type: "adopt"; refusal?: Cause }
  /** The acknowledgement is in the commit that carries the order out, so that happens once. */
  | { type: "obey"; order: string; from: Party; command: Order }
  | { type: "refuse-order"; order: string; refusal: Cause };
