import type { BoardFact } from "@troupe/board";
import type { Order } from "@troupe/coordinator";
import type { MemoryFact } from "@troupe/memory";
import { z } from "zod";
import { MACHINE_NAME } from "./keys.js";
import { budget, count, covering, fact, id, machineId, person } from "./values.js";

const text = z.string();

const fields = z.object({
  type: text,
  title: text,
  description: text,
  priority: z.int().min(0).max(4),
  status: z.enum(["open", "in_progress", "closed"]),
  assignee: text.nullable(),
  parent: id.nullable(),
  closeReason: text.nullable(),
});

const links = z.record(id, z.boolean());
const itemEdit = { item: id, tick: count, dependencies: links };

export const editFact = covering<BoardFact | MemoryFact>()(
  z.discriminatedUnion("type", [
    fact("item-created", { ...itemEdit, fields }),
    fact("item-changed", { ...itemEdit, fields: fields.partial() }),
    fact("item-imported", { ...itemEdit, fields, origin: z.object({ place: count, digest: id }) }),
    fact("item-detailed", {
      item: id,
      tick: count,
      details: z.object({ dod: text, design: text }).partial(),
      mentions: links,
    }),
    fact("item-noted", { item: id, tick: count, text }),
    fact("memory-kept", {
      key: text,
      tick: count,
      note: z.object({ category: text, text, order: z.number() }),
    }),
    fact("memory-forgotten", { key: text, tick: count }),
  ]),
);

/** Only a person gives orders. */
const order: z.ZodType<Order> = covering<Order & { from: z.infer<typeof person> }>()(
  z.discriminatedUnion("type", [
    fact("reply", {
      from: person,
      thread: id,
      body: text,
      answers: id.nullable().optional(),
      flag: z.enum(["escalate", "needs-rework", "accept", "restart"]).optional(),
      machine: machineId.optional(),
      id: id.optional(),
    }),
    fact("steer", { from: person, thread: id, body: text, now: z.boolean().optional() }),
    fact("approve", { from: person, approval: text, approved: z.boolean(), note: text.optional() }),
    fact("resume", { from: person, budget: budget.optional() }),
    fact("withdraw", { from: person, thread: id }),
  ]),
);

/** What a machine says to the others, outside any operation. */
export type Notice =
  | { type: "machine-named"; name: string }
  | { type: "order-given"; order: string; operation: string; command: Order };

export const notice = covering<Notice>()(
  z.discriminatedUnion("type", [
    fact("machine-named", { name: text.regex(MACHINE_NAME) }),
    fact("order-given", { order: id, operation: id, command: order }),
  ]),
);
