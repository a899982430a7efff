import type { ChangedFile } from "@troupe/engine";
import { diffWordsWithSpace, parsePatch, type StructuredPatch } from "diff";

export interface DiffRow {
  kind: "added" | "removed" | "same" | "gap" | "remark";
  text: string;
  /** Its number in the old file and in the new. */
  before?: number;
  after?: number;
  /** The line that it replaces, or that replaces it. */
  counterpart?: string;
}

export interface DiffFile {
  path: string;
  oldPath?: string;
  kind: ChangedFile["status"] | "renamed";
  /** What no row shows: a mode, or that it is binary. */
  remarks: string[];
  added: number;
  removed: number;
  rows: DiffRow[];
}

/** The files of a git patch, followed by any listed files that are missing from it because it was truncated. */
export function filesIn(diff: string, listed: ChangedFile[]): DiffFile[] {
  const patches = diff.split(/(?<=\n)(?=diff --git )/).filter(Boolean);
  const parsed = patches.flatMap((patch) => {
    try {
      return parsePatch(patch);
    } catch {
      // The diff was truncated inside this file's patch.
      return [];
    }
  });
  const paths = new Set(parsed.flatMap(pathsOf));
  const lacking = listed
    .filter(({ path }) => !paths.has(path))
    .map(({ status, ...file }) => ({ ...file, kind: status, remarks: ["not shown"], rows: [] }));
  return [...parsed.map(fileOf), ...lacking];
}

const pathsOf = ({ oldFileName = "", newFileName = "" }: StructuredPatch) =>
  [oldFileName, newFileName].map((name) => (name === "/dev/null" ? "" : name.slice("a/".length)));

const KINDS: Record<string, DiffRow["kind"]> = { "+": "added", "-": "removed", "\\": "remark" };
const MODES: Record<string, string> = { 100755: "executable", 120000: "link", 160000: "submodule" };

function fileOf(patch: StructuredPatch): DiffFile {
  const { isCreate, isDelete, isRename, isBinary, oldMode, newMode } = patch;
  const [from = "", to = ""] = pathsOf(patch);
  const rows = patch.hunks.flatMap(rowsOf);
  const remarks = [
    oldMode && newMode ? `mode ${oldMode} → ${newMode}` : MODES[newMode ?? ""],
    isBinary && "binary",
  ];
  return {
    path: isDelete ? from : to,
    oldPath: isRename ? from : undefined,
    kind: isCreate ? "created" : isDelete ? "deleted" : isRename ? "renamed" : "changed",
    remarks: remarks.flatMap((it) => it || []),
    added: rows.filter(({ kind }) => kind === "added").length,
    removed: rows.filter(({ kind }) => kind === "removed").length,
    rows,
  };
}

function rowsOf({ oldStart, newStart, lines }: StructuredPatch["hunks"][number]): DiffRow[] {
  let [before, after] = [oldStart, newStart];
  const rows = lines.map((line): DiffRow => {
    const kind = KINDS[line.charAt(0)] ?? "same";
    const text = line.slice(1);
    if (kind === "remark") return { kind, text };
    return {
      kind,
      text,
      before: kind === "added" ? undefined : before++,
      after: kind === "removed" ? undefined : after++,
    };
  });
  pairUp(rows);
  return newStart > 1 ? [{ kind: "gap", text: "⋯" }, ...rows] : rows;
}

/** Where lines are replaced by the same number of lines, they are paired in order, and each pair counts as an edit. */
function pairUp(rows: DiffRow[]): void {
  const letters = rows.map(({ kind }) => ({ removed: "-", added: "+" })[kind as string] ?? " ");
  for (const { 1: gone = "", 2: come = "", index } of letters.join("").matchAll(/(-+)(\+*)/g)) {
    if (gone.length !== come.length) continue;
    for (let at = index; at < index + gone.length; at++) {
      const [old, fresh] = [rows[at], rows[at + gone.length]] as [DiffRow, DiffRow];
      [old.counterpart, fresh.counterpart] = [fresh.text, old.text];
    }
  }
}

/** Beyond these limits, marking the changed words would not make a line easier to read. */
const LONGEST_COMPARED = 500;
const MOST_EDITS = 40;

/** A row's text in pieces. The pieces that its counterpart lacks are marked. */
export function piecesOf({ kind, text, counterpart }: DiffRow) {
  const whole = [{ text, isMarked: false }];
  if (counterpart === undefined || text.length + counterpart.length > LONGEST_COMPARED)
    return whole;
  const [old, fresh] = kind === "added" ? [counterpart, text] : [text, counterpart];
  const changes = diffWordsWithSpace(old, fresh, { maxEditLength: MOST_EDITS }) ?? [];
  if (!changes.some(({ added, removed, value }) => !added && !removed && value.trim()))
    return whole;
  return changes
    .filter((change) => !change[kind === "added" ? "removed" : "added"])
    .map(({ value, added, removed }) => ({ text: value, isMarked: added || removed }));
}
