import { interruptedSessions } from "@troupe/coordinator";
import type { Resumed, ResumeRequest } from "../api/chat.js";
import { sessionNeedsModel } from "../host/runtimes.js";
import { routeFor } from "../machines/chat.js";
import { catalogueOf } from "../team/read.js";
import type { Call } from "../workspace/call.js";
import { partyOf } from "../workspace/caller.js";
import { operationMeant } from "./find.js";
import { submit } from "./submit.js";

export async function resume(call: Call, request: ResumeRequest): Promise<Resumed> {
  const { site, caller } = call;
  const { by } = await routeFor(call, request);
  const operation = operationMeant(site, caller, request.thread);
  const from = partyOf(caller, catalogueOf(site, operation));
  if (by === "order") {
    const { orderAndAwait } = await import("../machines/await-order.js");
    const sessions = interruptedSessions(site.store.operations.load(operation)).map(({ id }) => id);
    const order = { type: "resume", from, budget: request.budget } as const;
    return {
      thread_id: operation,
      sessions,
      warnings: await orderAndAwait(call, operation, order),
    };
  }
  const needsModel = interruptedSessions(site.store.operations.load(operation)).some((session) =>
    sessionNeedsModel(catalogueOf(site, operation), session),
  );
  const { facts, warnings } = await submit(
    call,
    operation,
    { type: "resume", from, budget: request.budget },
    { needsModel },
  );
  const sessions = facts.flatMap((fact) => (fact.type === "turn-queued" ? [fact.session] : []));
  return { thread_id: operation, sessions, warnings };
}
