import { randomUUID } from "node:crypto";
import { existsSync, lstatSync, readdirSync, renameSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { afterPruning, currentTerms } from "@troupe/composer";
import type { Session, State } from "@troupe/coordinator";
import { bindingsOf, findPersona, termsOf, threadOf } from "@troupe/coordinator";
import { errorMessage, TroupeError } from "@troupe/core";
import { pruneWorktree } from "@troupe/git";
import type { Pruned, PruneRequest } from "@troupe/services/api";
import { pruneEdits } from "@troupe/services/edits";
import type { Caller, OpenWorkspace, Storage, Store } from "@troupe/workspace";
import {
  anonymous,
  catalogueOfState,
  checkPerson,
  dispatch,
  machineHome,
  menuOf,
  runsElsewhere,
} from "@troupe/workspace";
import { messagesIn } from "../turn/input.js";
import { worktreePath } from "../work/worktrees.js";

/** Each operation is pruned by itself, so one that is cut short can simply be repeated. */
export async function prune(
  workspace: OpenWorkspace & { caller: Caller },
  request: PruneRequest,
): Promise<Pruned> {
  checkPerson(workspace.caller, "prune");
  if (!Number.isFinite(request?.olderThanMs) || request.olderThanMs < 0) {
    const msg = '"olderThanMs" must be a number of milliseconds, from 0 up.';
    throw new TroupeError("validation", "invalid_request", msg);
  }
  const { storage } = workspace;
  const { store } = storage;
  const before = storage.clock.now() - request.olderThanMs;
  const bytes = databaseBytes(storage);
  const pruned: Pruned = {
    ...{ dry_run: Boolean(request.dryRun), operations: [], transcripts: 0, logs: 0, worktrees: 0 },
    ...{ bytes: 0, database: { bytes_before: bytes, bytes_after: bytes }, warnings: [] },
  };
  const logsOf = logFinder(storage);
  const total = () => pruned.transcripts + pruned.logs + pruned.worktrees;
  const isOld = (id: string) =>
    !store.operations.load(id).operation.open &&
    (store.log.timeOf(store.operations.versionOf(id) ?? "") ?? before) <= before;

  for (const id of store.operations.ids("all")) {
    if (!isOld(id)) continue;
    const counted = total();
    await pruneLeftover(workspace, id, pruned);
    pruneFiles(storage, id, logsOf, pruned, () => isOld(id));
    // Under the write lock, no reply can reopen it halfway through its rows.
    const work = () => isOld(id) && pruneRows(storage, store.operations.load(id), pruned);
    if (pruned.dry_run) store.read(work);
    else storage.write(work);
    if (total() > counted) pruned.operations.push(id);
    await nextTurn();
  }
  if (!pruned.dry_run && storage.hasDatabase) {
    storage.store.shrink();
    pruned.database.bytes_after = databaseBytes(storage);
  }
  return pruned;
}

function databaseBytes({ files: { database } }: Storage): number {
  const sizeOf = (file: string) => statSync(file, { throwIfNoEntry: false })?.size ?? 0;
  return sizeOf(database) + sizeOf(`${database}-wal`);
}

/** A log's name begins with the id of its thread or session. Only what lies in these folders is ever deleted. */
function logFinder({ files }: Storage): (state: State) => string[] {
  const byOwner = new Map<string, string[]>();
  for (const folder of [files.checkLogs, files.agentLogs, files.sessions]) {
    for (const name of existsSync(folder) ? readdirSync(folder) : []) {
      const owner = name.replace(/(-\d+\.log|-setup\.log|\.spec\.json|\..*\.pruned)$/, "");
      byOwner.set(owner, [...(byOwner.get(owner) ?? []), join(folder, name)]);
    }
  }
  return ({ threads, sessions }) =>
    [...threads.keys(), ...sessions.keys()].flatMap((id) => byOwner.get(id) ?? []);
}

function bytesAt(path: string): number {
  const entry = lstatSync(path, { throwIfNoEntry: false });
  if (!entry?.isDirectory()) return entry?.size ?? 0;
  return readdirSync(path).reduce((sum, name) => sum + bytesAt(join(path, name)), 0);
}

/** Files go outside the write lock, so that no writer waits for them. A reply that reopens the operation stops it. */
function pruneFiles(
  storage: Storage,
  id: string,
  logsOf: (state: State) => string[],
  pruned: Pruned,
  isStillOld: () => boolean,
): void {
  for (const log of logsOf(storage.store.operations.load(id))) {
    const bytes = bytesAt(log);
    if (!isStillOld()) return;
    pruned.logs += 1;
    pruned.bytes += bytes;
    if (!pruned.dry_run) remove(log);
  }
  const freed = isStillOld() ? pruneEdits(storage, id, pruned.dry_run) : 0;
  if (freed > 0) pruned.logs += 1;
  pruned.bytes += freed;
}

/**
 * A session's folder is renamed first. Deleting it can take long, and a reply may wake the session meanwhile, which
 * then starts a new folder. The next pruning finds a renamed folder that a kill has left.
 */
function remove(path: string): void {
  const isFolder = lstatSync(path, { throwIfNoEntry: false })?.isDirectory();
  const aside = isFolder ? `${path}.${randomUUID()}.pruned` : path;
  if (isFolder) renameSync(path, aside);
  rmSync(aside, { recursive: true, force: true });
}

function pruneRows(storage: Storage, state: State, pruned: Pruned): void {
  const { store } = storage;
  const { id } = state.operation;
  pruned.bytes += store.media.heldBy(id);
  if (!pruned.dry_run) store.media.release(id);
  for (const { session: name, entries, bytes } of store.transcripts.sizes(id)) {
    // One entry is what pruning leaves.
    if (entries === 1) continue;
    pruned.transcripts += 1;
    pruned.bytes += bytes;
    if (pruned.dry_run) continue;
    // A take-over may have dropped the session.
    const session = state.sessions.get(name);
    const { text, held } = session ? retold(store, state, session) : afterPruning([], undefined);
    const quoted = held.map((message) => message.id);
    store.transcripts.replaceAll(name, { kind: "input", text }, quoted);
    // A guard must hand its rule over again.
    if (session?.readings.length && !runsElsewhere(store, id))
      dispatch(storage, id, { type: "record-compaction", session: name });
  }
}

/** The text that stands in for a pruned transcript, from which the session continues if a reply wakes it. */
function retold(store: Store, state: State, session: Session) {
  const catalogue = catalogueOfState(store, state);
  const thread = threadOf(state, session.thread);
  // A summary has only one turn, and the messages in its thread are the channel's.
  if (session.role === "summary") return afterPruning([], undefined);
  const undelivered = new Set(messagesIn(session.inbox));
  const said = store.messages.inThread(thread.id).filter(({ id }) => !undelivered.has(id));
  // The terms of its first thread are in its prompt, but a later step's were only in the transcript.
  const terms =
    thread.member &&
    currentTerms(findPersona(catalogue, session.persona), thread.id, {
      ...termsOf(state, catalogue, thread),
      menu: menuOf(catalogue, bindingsOf(state, catalogue, session)),
    });
  return afterPruning(said, terms ?? undefined);
}

async function pruneLeftover(workspace: OpenWorkspace, id: string, pruned: Pruned): Promise<void> {
  const { storage, workingCopy: root, env } = workspace;
  const operation = () => storage.store.operations.load(id).operation;
  const { branch, base } = operation().worktree ?? {};
  if (!branch || !base || !machineHome(env)) return;
  const path = worktreePath(workspace, id);
  if (!existsSync(path)) return;
  const kept = await pruneWorktree(
    { root, env: anonymous(env) },
    { path, branch, base, copy: [] },
    () => pruned.dry_run || operation().open,
  ).catch(errorMessage);
  if (kept) pruned.warnings.push({ code: "worktree_kept", msg: `${path} stays: ${kept}.` });
  else if (!operation().open) pruned.worktrees += 1;
}
