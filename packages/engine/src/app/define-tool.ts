import type { InputOf, InputSchema, Tool } from "../api/tools.js";

/** Returns the tool as it is, with the argument of `run` typed by its schema. */
export function defineTool<const Schema extends InputSchema>(
  tool: Tool<InputOf<Schema>> & { input: Schema },
): Tool<InputOf<Schema>> {
  return tool;
}
