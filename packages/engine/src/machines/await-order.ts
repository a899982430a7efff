import type { Order } from "@troupe/coordinator";
import { TroupeError, type Warning } from "@troupe/core";
import { watch } from "../chat/watch.js";
import type { Call } from "../workspace/call.js";
import { giveOrder } from "./orders.js";
import { whileVisiting } from "./visit.js";

const PATIENCE_MS = 30_000;

/** Gives an order and waits for its owner's word. A refusal is thrown, as it would be there. */
export async function orderAndAwait(
  call: Call,
  operation: string,
  command: Order,
): Promise<Warning[]> {
  const { site } = call;
  const id = giveOrder(site, operation, command);
  const giveUp = performance.now() + PATIENCE_MS;
  return whileVisiting(site, async () => {
    for await (const _ of watch(call)) {
      const order = site.store.sync.orders.of(operation).find((each) => each.id === id);
      if (order?.refusal) throw new TroupeError("refused", order.refusal.code, order.refusal.msg);
      const isEnding =
        command.type === "withdraw" && site.store.operations.load(operation).operation.open;
      if (order?.settled && !isEnding) return [];
      if (performance.now() > giveUp) break;
    }
    const msg =
      "The machine that runs this chat has not done it yet. The order stays until it has.";
    return [{ code: "order_pending", msg }];
  });
}
