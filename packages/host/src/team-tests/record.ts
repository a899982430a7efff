// Turns an operation that has its answer into the fields of a test.

import { isUtf8 } from "node:buffer";
import { relative } from "node:path";
import { resultOf, rootOf, type Session, type State } from "@troupe/coordinator";
import { TroupeError, tokensIn } from "@troupe/core";
import type { MoveFields, TeamTest, TestFields } from "@troupe/declarations/tests";
import { fileAt } from "@troupe/git";
import {
  anonymous,
  catalogueOfState,
  type OpenWorkspace,
  repositoryTop,
  type Store,
} from "@troupe/workspace";
import { personsPart, recordedMoves } from "./recorded-moves.js";
import { fileIn, type Ran } from "./run-test.js";
import { isSame, stepsOf } from "./verdict.js";

/** Of a longer file, a recording expects only that it is there. */
const LONGEST_EXPECTED = 2000;

/** A file before the operation and after it. Undefined where there was none. */
interface Change {
  path: string;
  before: Buffer | undefined;
  after: Buffer | undefined;
}

/** Each recorded move expects the outcome that it had in the operation. */
export async function recordingOf(workspace: OpenWorkspace, state: State): Promise<TestFields> {
  const { store } = workspace.storage;
  const root = rootOf(state);
  checkRecordable(store, state);
  const catalogue = catalogueOfState(store, state);
  const { request, person } = personsPart(store, state);
  const moves = recordedMoves(workspace, state);
  const { worktree } = state.operation;
  const changes = worktree
    ? await changesOf(workspace, state)
    : undoneEdits(workspace.workingCopy, moves);
  const given = changes.flatMap(({ path, before }) =>
    before && !isUtf8(before) ? [] : [[path, before?.toString() ?? false] as const],
  );
  const files = changes.map(({ path, after }) => {
    const isShort = after && after.length <= LONGEST_EXPECTED && isUtf8(after);
    return [path, isShort ? after.toString() : after !== undefined] as const;
  });
  const steps = stepsOf(store, state, catalogue).map(({ name }) => name);
  return {
    to: root.to,
    request,
    ...(given.length > 0 && { given: Object.fromEntries(given) }),
    moves,
    ...(person.length > 0 && { person }),
    expect: {
      result: resultOf(state, catalogue).result ?? "escalated",
      ...(steps.length > 0 && { steps }),
      ...(worktree && { landed: worktree.landed !== null }),
      ...(files.length > 0 && { files: Object.fromEntries(files) }),
    },
  };
}

function checkRecordable(store: Store, state: State): void {
  const { id, state: now } = rootOf(state);
  const refuse = (code: string, why: string) => {
    throw new TroupeError("conflict", code, `Operation ${id} cannot be recorded: ${why}`);
  };
  if (now === "open")
    refuse("not_finished", `it has no answer yet. \`nxc wait --thread ${id}\` waits for one.`);
  if (now !== "answered") refuse("not_finished", "it ended without an answer.");
  if (state.threads.values().some(({ border }) => border))
    refuse("crosses_border", "another workspace took part in it, and a test reaches none.");
  if (store.log.read(id).some(({ fact }) => fact.type === "approval-decided"))
    refuse("needs_approval", "a person decided on one of its calls, and nobody does in a test.");
  const isLost = ({ id, usage }: Session) =>
    tokensIn(usage) > 0 && !store.transcripts.ofSession(id).some(({ entry }) => "usage" in entry);
  if (state.sessions.values().some(isLost))
    refuse("no_transcript", "its transcripts have been pruned, or are on another machine.");
}

/** The changed files, before and after, so that a test starts where the operation did even once its change landed. */
async function changesOf(
  { workingCopy: root, env }: Pick<OpenWorkspace, "workingCopy" | "env">,
  { operation }: State,
) {
  const { snapshot, landed } = operation.worktree ?? {};
  const { commit, files = [] } = landed ?? snapshot ?? {};
  const base = landed?.parent ?? snapshot?.baseCommit;
  const place = { root, env: anonymous(env) };
  const subfolder = relative(repositoryTop(root) ?? root, root);
  const changes: Change[] = [];
  for (const file of files) {
    const path = relative(`/${subfolder}`, `/${file.path}`);
    if (path.startsWith("../") || !base || !commit) continue;
    const [before, after] = [await fileAt(place, base, path), await fileAt(place, commit, path)];
    if (before || after) changes.push({ path, before, after });
  }
  return changes;
}

/** The shared working copy keeps no record of how it was. Edits can be taken back, newest first. */
function undoneEdits(root: string, moves: Record<string, MoveFields[]>) {
  const changes = new Map<string, Change>();
  for (const move of Object.values(moves).flat().toReversed()) {
    const path = move.expect === "ok" && (move.write ?? move.edit);
    if (!path || /^[/~{]|(^|\/)\.\.\//.test(path)) continue;
    const after = fileIn({ root }, path);
    const change = changes.get(path) ?? { path, before: after, after };
    const text =
      move.edit && change.before?.toString().replace(move.new ?? "", () => move.old ?? "");
    changes.set(path, { ...change, before: text ? Buffer.from(text) : undefined });
  }
  return [...changes.values()].reverse();
}

const hasRun = ({ expect }: MoveFields) => expect === "ok" || expect === "failed";

function withMoves(
  fields: TestFields,
  expectOf: (move: MoveFields, name: string, index: number) => MoveFields["expect"],
): TestFields {
  const moves = Object.entries(fields.moves ?? {}).map(([name, own]) => [
    name,
    own.map((move, index) => ({ ...move, expect: expectOf(move, name, index) })),
  ]);
  return { ...fields, moves: Object.fromEntries(moves) };
}

/** For a first run, which finds out what repeats: a command may go either way, and a file may have any text. */
export function lenient(recording: TestFields): TestFields {
  const isCall = ({ bash, read, write, edit, tool }: MoveFields) =>
    bash || read || write || edit || tool;
  const loose = withMoves(recording, (move) =>
    isCall(move) && hasRun(move) ? "runs" : move.expect,
  );
  return withFiles(loose, () => false);
}

/** The recording, less what that first run has shown to differ from one run to the next. */
export function confirmed(recording: TestFields, test: TeamTest, ran: Ran): TestFields {
  const exact = withMoves(recording, (move, name, index) => {
    const played = test.moves.find((it) => it.name === name)?.moves[index];
    const outcome = (played && ran.outcomes.get(played)) ?? move.expect;
    if (hasRun(move) && outcome !== move.expect && played?.expect.value === "runs") return "runs";
    return move.expect === "ok" ? undefined : move.expect;
  });
  return withFiles(exact, (path, text) => isSame(text, ran.files.get(path) ?? text));
}

function withFiles(fields: TestFields, keeps: (path: string, text: string) => boolean): TestFields {
  if (!fields.expect?.files) return fields;
  const files = Object.entries(fields.expect.files).map(([path, wanted]) => [
    path,
    typeof wanted === "string" && !keeps(path, wanted) ? true : wanted,
  ]);
  return { ...fields, expect: { ...fields.expect, files: Object.fromEntries(files) } };
}
