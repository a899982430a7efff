import { modelFor, summaryModelFor } from "@troupe/declarations";
import type { Catalogue } from "./draft.js";
import { threadOf } from "./queries.js";
import { channelOf } from "./rounds/plan.js";
import { termsOf } from "./rounds/terms.js";
import { findPersona } from "./send.js";
import type { Session, State } from "./state.js";

/** The model for the thread that a session serves now: a step may move the band. */
export function modelOf(catalogue: Catalogue, state: State, session: Session): string {
  const { settings } = catalogue;
  const thread = threadOf(state, session.thread);
  if (session.role === "summary") return summaryModelFor(channelOf(catalogue, thread.to), settings);
  const { model, stage } = findPersona(catalogue, session.persona);
  return modelFor({ model, stage: termsOf(state, catalogue, thread).stage ?? stage }, settings);
}
