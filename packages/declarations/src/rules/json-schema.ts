import { z } from "zod";
import { stateSchema, transitionSchema, workflowSchema } from "../workflows/schema.js";
import { outlineSchema, ruleSchema } from "./schema.js";

const mapOf = (entry: z.ZodType) => z.record(z.string(), entry);

// Workflows written for other programs have more keys, which are left alone.
const state = stateSchema.extend({ transitions: mapOf(transitionSchema.loose()).nullish() });
const workflow = workflowSchema.extend({ states: mapOf(state.loose()) });

/** The whole of `gateway.yaml`, for editors. The loader checks it piece by piece. */
export const gatewaySchema = outlineSchema.extend({
  skills: mapOf(ruleSchema).nullish().describe("Rules, by subject."),
  workflows: mapOf(workflow.loose()).nullish().describe("Workflows, by id."),
});
