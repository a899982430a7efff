import {
  type Message,
  type State,
  type Thread,
  type Visibility,
  visibilityOf,
} from "@troupe/coordinator";
import { TroupeError } from "@troupe/core";
import { catalogueOfState, isUntrusted } from "@troupe/workspace";
import { isInScope, type Reader } from "../calls/callers.js";

/** How much of a thread the caller may read. Every way of reading asks here. */
export function visibilityFor(
  { storage, caller }: Reader,
  state: State,
  thread: Thread,
): Visibility {
  if (!isInScope({ storage, caller }, state.operation.id)) return "nothing";
  if (caller.kind === "person") return "all";
  if (isUntrusted(storage.store, state.operation.id)) return "nothing";
  return visibilityOf(state, catalogueOfState(storage.store, state), thread, caller);
}

export function checkInScope(reader: Reader, operation: string): void {
  if (!isInScope(reader, operation)) throw notVisible(`Operation ${operation}`);
}

export function isVisible(visibility: Visibility, { kind }: Pick<Message, "kind">): boolean {
  return (
    visibility === "all" ||
    (visibility === "requests" && (kind === "request" || kind === "steering"))
  );
}

export function notVisible(what: string): TroupeError {
  return new TroupeError("refused", "not_visible", `${what} is not yours to read.`);
}
