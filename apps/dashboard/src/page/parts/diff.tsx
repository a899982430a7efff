import { count, escapeControls, formatAmount } from "@troupe/core";
import type { ChangedFile } from "@troupe/engine";
import { useId, useMemo, useState } from "preact/hooks";
import { type DiffFile, type DiffRow, filesIn, piecesOf } from "./diff-rows.js";

/** So many rows are drawn at first, and each request for more adds as many. */
const ROWS_DRAWN = 10_000;
/** The browser lays a block of rows out only while it is near the window, and still finds text in it. */
const BLOCK = 50;
/** A longer line, as of a minified file, scrolls by itself and does not push the other files out of reach. */
const LONG_LINE = 1_000;

/** The changed files, and then each one's lines. */
export function Diff({ text, listed }: { text: string; listed: ChangedFile[] }) {
  const id = useId();
  return useMemo(() => {
    const files = filesIn(text, listed);
    let room = ROWS_DRAWN;
    const drawn = files.map((file, place) => {
      const atFirst = Math.min(room, file.rows.length);
      room -= atFirst;
      return <File key={place + file.path} id={id + place} file={file} atFirst={atFirst} />;
    });
    const show = (place: number) => {
      const summary = document.getElementById(id + place)?.querySelector("summary");
      summary?.parentElement?.scrollIntoView();
      summary?.focus({ preventScroll: true });
    };
    return (
      <div class="diff">
        <ul class="files card" aria-label="Changed files">
          {files.map((file, place) => (
            <li key={place + file.path}>
              <button type="button" onClick={() => show(place)}>
                {facts(file)}
              </button>
            </li>
          ))}
        </ul>
        <div class="patches">{drawn}</div>
      </div>
    );
  }, [text, listed.length]);
}

export function Size({ added, removed }: { added: number; removed: number }) {
  return (
    <span class="size">
      {added > 0 && <span class="plus">+{formatAmount(added)}</span>}{" "}
      {removed > 0 && <span class="minus">−{formatAmount(removed)}</span>}
    </span>
  );
}

const facts = (file: DiffFile) => (
  <>
    <span class={`fate ${file.kind}`}>{file.kind}</span>{" "}
    <span class="path">
      {escapeControls(file.oldPath ? `${file.oldPath} → ${file.path}` : file.path)}
    </span>{" "}
    <Size {...file} />
  </>
);

function File({ id, file, atFirst }: { id: string; file: DiffFile; atFirst: number }) {
  const [more, setMore] = useState(0);
  const rows = file.rows.slice(0, atFirst + more);
  const blocks = Array.from({ length: Math.ceil(rows.length / BLOCK) }, (_, place) =>
    rows.slice(place * BLOCK, (place + 1) * BLOCK),
  );
  const left = file.rows.length - rows.length;
  return (
    <details id={id} class="patch card" open>
      <summary data-row>
        {facts(file)}
        <span class="dim">{escapeControls(file.remarks.join(", "))}</span>
      </summary>
      {blocks.map((block, place) => (
        <div key={place} class="block" style={{ "--rows": block.length }}>
          {block.map(line)}
        </div>
      ))}
      {left > 0 && (
        <button type="button" onClick={() => setMore(more + ROWS_DRAWN)}>
          Show more of {count(left, "line")}
        </button>
      )}
    </details>
  );
}

const visible = (text: string) => escapeControls(text.replace(/\r$/, "␍"));

/** The numbers and the sign are drawn by the style sheet, so copying takes only the code. */
function line(row: DiffRow) {
  const Tag = row.kind === "added" ? "ins" : row.kind === "removed" ? "del" : "div";
  const numbers = [row.before, row.after].map((it) => `${it ?? ""}`.padStart(5)).join(" ");
  return (
    <Tag class={row.text.length > LONG_LINE ? `${row.kind} long` : row.kind} data-numbers={numbers}>
      {piecesOf(row).map(({ text, isMarked }) =>
        isMarked ? <mark>{visible(text)}</mark> : visible(text),
      )}
    </Tag>
  );
}
