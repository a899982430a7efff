import { diffOf, type FileEdit, type FileVersion, lettersBetween } from "@troupe/git";
import { anonymous, checkPerson, operationMeant } from "@troupe/workspace";
import { formatPatch, OMIT_HEADERS, structuredPatch } from "diff";
import type { Viewer } from "../chat/context.js";
import { changeView } from "../chat/work-view.js";
import type { ChangedFile, Changes } from "./api.js";
import { commitsOf } from "./change.js";
import { type EditPlace, editsOf, maskFor } from "./edit-record.js";

const LONGEST_DIFF = 5_000_000;
/** Comparing takes time in the square of the lines that differ. Past this many, a file counts as rewritten. */
const MOST_EDITED_LINES = 2000;

export async function changes(
  who: Viewer & EditPlace,
  { thread }: { thread: string },
): Promise<Changes> {
  // The files may be ones that a deny rule keeps from personas.
  checkPerson(who.caller, "read what an operation has changed in the working copy");
  const id = operationMeant(who.storage, who.caller, thread);
  const state = who.storage.store.operations.load(id);
  const [change, commits] = [changeView(state), commitsOf(state)];
  const mask = maskFor(who, id);

  if (change && commits) {
    const place = { root: who.workingCopy, env: anonymous(who.env) };
    const [letters, { text, isCut }] = await Promise.all([
      lettersBetween(place, ...commits),
      diffOf(place, ...commits, { maxBytes: LONGEST_DIFF }),
    ]);
    const files = change.files.map((file) => {
      const letter = letters.get(file.path);
      return { ...file, status: statusOf(letter !== "A", letter !== "D") };
    });
    // Half a line could hold half a secret, which no mask would find.
    const diff = maskPatch(isCut ? text.slice(0, text.lastIndexOf("\n") + 1) : text, mask);
    return { thread_id: id, change, files, diff, complete: !isCut && letters.size <= files.length };
  }

  const record = await editsOf(who, id);
  let complete = record.complete && who.origins.whereabouts(state).machine?.here !== false;
  const files = new Map<string, ChangedFile>();
  let diff = "";
  for (const edit of record.edits.toSorted((a, b) => (a.path < b.path ? -1 : +(a.path > b.path)))) {
    const { text, added, removed } = patchOf(edit, mask);
    const earlier = files.get(edit.path);
    files.set(edit.path, {
      path: mask(edit.path),
      status: statusOf(earlier ? earlier.status !== "created" : !!edit.before, !!edit.after),
      added: added + (earlier?.added ?? 0),
      removed: removed + (earlier?.removed ?? 0),
    });
    if (diff.length + text.length <= LONGEST_DIFF) diff += text;
    else complete = false;
  }
  return { thread_id: id, change: null, files: [...files.values()], diff, complete };
}

const statusOf = (wasThere: boolean, isThere: boolean): ChangedFile["status"] =>
  !isThere ? "deleted" : wasThere ? "changed" : "created";

/** A multi-line secret matches only once the diff's line prefixes are off. Masking keeps the number of lines. */
function maskPatch(patch: string, mask: (text: string) => string): string {
  const lines = patch.split("\n");
  for (const signs of ["+ ", "- "]) {
    const places = lines.flatMap((line, at) => (line && signs.includes(line.charAt(0)) ? at : []));
    const masked = mask(places.map((at) => lines[at]?.slice(1)).join("\n")).split("\n");
    for (const [index, at] of places.entries())
      lines[at] = `${lines[at]?.charAt(0)}${masked[index]}`;
  }
  return mask(lines.join("\n"));
}

/** As git would write it. */
function patchOf({ path, before, after }: FileEdit, mask: (text: string) => string) {
  const named = (side: string) => {
    const name = mask(`${side}/${path}`);
    return /[\p{Cc}"\\]/u.test(name) ? JSON.stringify(name) : name;
  };
  const [from, to] = [before ? named("a") : "/dev/null", after ? named("b") : "/dev/null"];
  const head = `diff --git ${named("a")} ${named("b")}\n${modeLines(before, after)}`;
  const [old, now] = [before, after].map((version) => (version ? version.text : ""));
  if (old === undefined || now === undefined)
    return { text: `${head}Binary files ${from} and ${to} differ\n`, added: 0, removed: 0 };

  const patch = comparison(mask(old), mask(now));
  const lines = patch.hunks.flatMap((hunk) => hunk.lines);
  const counted = (sign: string) => lines.filter((line) => line.startsWith(sign)).length;
  const body =
    lines.length > 0 ? `--- ${from}\n+++ ${to}\n${formatPatch(patch, OMIT_HEADERS)}` : "";
  return { text: head + body, added: counted("+"), removed: counted("-") };
}

function comparison(old: string, now: string) {
  const options = { context: 3, maxEditLength: MOST_EDITED_LINES };
  const found = old && now && structuredPatch("", "", old, now, undefined, undefined, options);
  if (found) return found;
  const [removed, added] = [wholeAs("-", old), wholeAs("+", now)];
  const lines = [...removed.lines, ...added.lines];
  const hunk = { oldStart: 1, oldLines: removed.count, newStart: 1, newLines: added.count, lines };
  return { ...structuredPatch("", "", "", ""), hunks: [hunk] };
}

function wholeAs(sign: string, text: string) {
  const lines = (text.match(/[^\n]*\n|[^\n]+/g) ?? []).map(
    (line) => sign + line.replace(/\n$/, ""),
  );
  const note = text === "" || text.endsWith("\n") ? [] : ["\\ No newline at end of file"];
  return { count: lines.length, lines: [...lines, ...note] };
}

function modeLines(before: FileVersion | null, after: FileVersion | null): string {
  if (!before) return `new file mode ${after?.mode}\n`;
  if (!after) return `deleted file mode ${before.mode}\n`;
  return before.mode === after.mode ? "" : `old mode ${before.mode}\nnew mode ${after.mode}\n`;
}
