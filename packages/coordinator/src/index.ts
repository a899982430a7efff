export type { Command } from "./commands.js";
export { type Decision, decide } from "./decide.js";
export type { Catalogue, Wording } from "./draft.js";
export type { Effect } from "./effects.js";
export type { Fact } from "./events.js";
export {
  interruptedSessions,
  needsDecision,
  outstandingOf,
  rootOf,
  sessionOf,
  threadOf,
} from "./queries.js";
export { findPersona } from "./send.js";
export type {
  Held,
  Message,
  MessageKind,
  Operation,
  Party,
  Session,
  State,
  Thread,
} from "./state.js";
export { mayRequest } from "./turns.js";
