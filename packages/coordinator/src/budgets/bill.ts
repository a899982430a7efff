import type { Usage } from "@troupe/core";
import { priceOf } from "@troupe/declarations";
import type { Draft } from "../draft.js";
import { modelOf } from "../model.js";
import { sessionOf } from "../queries.js";
import type { Bill } from "./types.js";

/** A response may name a dated version of its model, so the price is that of the one asked for. */
export function billFor(
  { state, context: { catalogue } }: Draft,
  { session, usage }: { session: string; usage: Usage },
): Bill {
  const model = modelOf(catalogue, state, sessionOf(state, session));
  const price = priceOf(catalogue.settings, model);
  if (!price) return { model, cost: null };
  const millionths =
    usage.input_tokens * price.input +
    usage.output_tokens * price.output +
    usage.cache_read_input_tokens * price.cache_read +
    usage.cache_creation_input_tokens * price.cache_write;
  return { model, cost: Math.round(millionths * 1000) };
}
