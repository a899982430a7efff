export type { Edit } from "./edits/edits.js";
export { tryLock, underLock } from "./lock.js";
export type { StoredMessage } from "./messages.js";
export type { QueuedEffect } from "./outbox.js";
export { openSearchIndex } from "./rules/search-index.js";
export type { TranscriptRow } from "./sessions.js";
export type { Spent } from "./spending/spending.js";
export { openStore, type Store } from "./store.js";
export type { Trusted } from "./trust/trust.js";
