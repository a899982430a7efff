import type { Decision, Order, State } from "@troupe/coordinator";
import type { Warning } from "@troupe/core";
import type { HostLink } from "@troupe/workspace";
import type { Reader, TeamCaller } from "../calls/callers.js";
import type { Cause, Receipt, ThreadView, Whereabouts } from "./api.js";

/** Somebody who follows the work as it goes on. */
export interface Viewer extends Reader {
  host: HostLink;
  origins: Origins;
}

/** Somebody who gives work, or calls it off. */
export interface Sender extends TeamCaller {
  host: HostLink;
  routing: Routing;
}

/** What the caller's views say about machines. In a workspace that was never bound, that is nothing. */
export interface Origins {
  whereabouts(state: State): Whereabouts;
  /** For people only: a thread's messages with their machines, and the orders that wait or were refused. */
  history(state: State, thread: string): Pick<ThreadView, "messages" | "orders">;
  /** What keeps this machine from agreeing with the others. Undefined if the caller is not told. */
  warnings(): Warning[] | undefined;
  /**
   * Follows this machine's orders that a wait concerns: `pending` while any is, then the last one's refusal or null.
   */
  watchOrders(operation: string): () => "pending" | Cause | null;
}

/** How the caller's commands reach other workspaces and other machines. */
export interface Routing {
  /** Whom `owner/repo/handle` means: a handle here, or a persona of a workspace within reach. */
  resolve(address: { workspace: string; handle: string }): Promise<string>;
  /** A new chat runs where the flag says, or else where its persona is declared to, or else here. */
  placeFor(flag: string | undefined, declared: string | undefined): Promise<Destination>;
  routeFor(request: { thread?: string; machine?: string; withdraws?: boolean }): Promise<Route>;
  /** Leaves a reply for the machine that runs the chat. `onGiven` runs in the order's transaction. */
  orderReply(
    operation: string,
    reply: Extract<Order, { type: "reply" }>,
    onGiven: (receipt: Receipt) => void,
  ): Promise<Receipt>;
  /** Like `orderReply`, for any command. `onGiven` gets the order's id. */
  order<T>(operation: string, order: Order, onGiven: (id: string) => T): Promise<T>;
  /** Waits for the owning machine to carry out or refuse an order. A refusal is thrown, as it would be there. */
  awaitOrder(operation: string, id: string): Promise<Warning[]>;
  takeOver(
    operation: string,
    order: Order,
    onDecided?: (decision: Decision) => void,
  ): Promise<Decision>;
  /** Publishes at once a chat that has been passed to this other machine. */
  publishHandOver(thread: string, machine: string | undefined): Promise<Warning[]>;
  /** Keeps the thread in step with other machines during the work, so that waiting needs no daemon. */
  whileSyncing<T>(thread: string, work: () => Promise<T>): Promise<T>;
}

export interface Destination {
  /** Undefined: this machine, or for a reply the one that has the chat. */
  machine: string | undefined;
  warnings: Warning[];
}

export interface Route extends Destination {
  /** `order`: the owning machine is asked. `take-over`: it is not asked, since it is offline or has not begun work. */
  by: "dispatch" | "order" | "take-over";
}
