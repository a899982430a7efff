import type { Usage } from "@troupe/core";
import { priceOf, runtimeKind } from "@troupe/declarations";
import type { Draft } from "../draft.js";
import { modelOf } from "../model.js";
import { sessionOf } from "../queries.js";
import type { Bill } from "./types.js";

/** A response may name a dated version of its model, so the price is that of the one asked for. */
export function billFor(
  { state, context: { catalogue } }: Draft,
  { session, usage }: { session: string; usage: Usage },
): Bill | undefined {
  const asker = sessionOf(state, session);
  const { runtime } = (asker.role !== "summary" && catalogue.persona(asker.persona)) || {};
  const kind = runtimeKind({ runtime });
  // An app asks its model out of sight, if it has one. What is counted here are only its actions.
  if (kind === "app") return undefined;
  // What a command asked of which model is not known, so its runs go under its own name.
  if (runtime && kind === "command") return { model: runtime, cost: null };
  const model = modelOf(catalogue, state, asker);
  const price = priceOf(catalogue.settings, model);
  if (!price) return { model, cost: null };
  const millionths =
    usage.input_tokens * price.input +
    usage.output_tokens * price.output +
    usage.cache_read_input_tokens * price.cache_read +
    usage.cache_creation_input_tokens * price.cache_write;
  return { model, cost: Math.round(millionths * 1000) };
}
