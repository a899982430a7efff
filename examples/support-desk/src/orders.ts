import { defineTool } from "@troupe/suite";

/** Stands for your database. */
const ORDERS = new Map([
  [1042, { item: "a teapot", status: "shipped on Monday" }],
  [1043, { item: "six cups", status: "waiting for stock" }],
]);

export const findOrder = defineTool({
  name: "find_order",
  description: "Gives the item and the status of an order.",
  // A zod schema fits here too. Either way, `number` below is typed, and checked before `run`.
  input: {
    type: "object",
    properties: { number: { type: "integer", description: "The number on the receipt." } },
    required: ["number"],
  },
  run({ number }) {
    const order = ORDERS.get(number);
    if (!order) throw new Error(`There is no order ${number}.`);
    return order;
  },
});
