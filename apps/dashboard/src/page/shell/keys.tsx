import { signal } from "@preact/signals";
import { compose } from "../actions/send.js";
import { Dialog } from "../parts/forms.js";
import { go } from "../state/route.js";

export const VIEWS = [
  "Report",
  "Inbox",
  "Operations",
  "Board",
  "Schedules",
  "Team",
  "Rules",
  "Usage",
];

const helpIsOpen = signal(false);

export function showHelp(): void {
  helpIsOpen.value = true;
}

const find = (selector: string) => document.querySelector<HTMLElement>(selector);
/** Focuses what the first of these selectors finds that finds anything. */
const focus = (...selectors: string[]) => selectors.map(find).find(Boolean)?.focus();

const KEYS: Record<string, { does: string; run(): void }> = {
  n: { does: "Give the team work", run: () => compose() },
  j: { does: "Next entry. Enter opens it", run: () => move(1) },
  k: { does: "Previous entry", run: () => move(-1) },
  l: { does: "From the list to what is open", run: () => focus(".body [data-row]", ".detail a") },
  h: { does: "Back to the list", run: () => focus("aside [aria-current]") },
  "]": { does: "In the report, the next to settle", run: () => find("a[rel=next]")?.click() },
  r: { does: "Write a reply", run: writeReply },
  "/": { does: "Search", run: () => focus("input[type=search]") },
  "?": { does: "Show these keys", run: showHelp },
};

/** Single keys act only outside fields and dialogs, and Escape leaves a field. */
export function onKey(event: KeyboardEvent): void {
  const { key, ctrlKey, metaKey, altKey, isComposing } = event;
  if (ctrlKey || metaKey || altKey || isComposing || document.querySelector("dialog[open]")) return;
  const field = (event.target as Element).closest<HTMLElement>("input, textarea, select");
  const view = VIEWS[Number(key) - 1];
  const run = view ? () => go(view.toLowerCase()) : KEYS[key]?.run;
  const act = field ? key === "Escape" && (() => leave(field)) : run;
  if (!act) return;
  event.preventDefault();
  act();
}

function leave(field: HTMLElement): void {
  const around = field.closest<HTMLElement>("article, .detail, main");
  const title = around?.matches("article") && around.querySelector<HTMLElement>("[data-row]");
  (title || around)?.focus({ preventScroll: true });
}

function move(by: 1 | -1): void {
  const rows = [...document.querySelectorAll<HTMLElement>("[data-row]")].filter((row) =>
    row.checkVisibility(),
  );
  const here = document.activeElement ?? document.body;
  const side = by === 1 ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
  const ahead = rows.filter((row) => here.compareDocumentPosition(row) & side);
  ahead.at(by === 1 ? 0 : -1)?.focus();
}

function writeReply(): void {
  const card = document.activeElement?.closest("article");
  (card ?? document).querySelector("textarea")?.focus();
}

export function Help() {
  if (!helpIsOpen.value) return null;
  const close = () => {
    helpIsOpen.value = false;
  };
  const keys = [
    [`1–${VIEWS.length}`, VIEWS.join(", ")],
    ...Object.entries(KEYS).map(([key, { does }]) => [key, does]),
    ["Ctrl+Enter", "Send what you typed"],
    ["Esc", "Leave a field or a dialog, and keep its text"],
  ];
  return (
    <Dialog title="Keys" onClose={close}>
      <dl class="keys">
        {keys.map(([key, does]) => (
          <div key={key}>
            <dt>
              <kbd>{key}</kbd>
            </dt>
            <dd>{does}</dd>
          </div>
        ))}
      </dl>
      <div class="buttons">
        <button type="button" onClick={close}>
          Close
        </button>
      </div>
    </Dialog>
  );
}
