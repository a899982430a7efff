/**
 * When what has the focus goes, as a button does once it has acted, the focus moves to its card, to the card that
 * takes that one's place, or to the view. It never moves to a button, which a second key press would set off.
 * An entry that moves to another list of its view takes the focus along: it has the same `data-entry` in both.
 */
export function keepFocus(): void {
  let focused: Element | undefined;
  let heirs: (Element | null | undefined)[] = [];
  let view: Element | null = null;
  /** The entry that went. Its next list may load later, so it is looked for until the focus moves on. */
  let missing: string | null = null;

  addEventListener("focusin", ({ target }) => {
    if (!(target instanceof Element)) return;
    const card = target.closest("article[tabindex]");
    focused = target;
    heirs = [
      card,
      card?.nextElementSibling,
      card?.previousElementSibling,
      target.closest(".detail"),
    ];
    view = target.closest("main");
    missing = null;
  });

  new MutationObserver(() => {
    if (focused && !focused.isConnected && document.activeElement === document.body) {
      const entry = view?.isConnected ? focused.getAttribute("data-entry") : null;
      const heir = heirs.find((it) => it?.isConnected && it.matches("[tabindex]"));
      ((heir ?? document.querySelector("main")) as HTMLElement | null)?.focus({
        preventScroll: true,
      });
      missing = entry;
    }
    if (missing) follow(view?.querySelector(`[data-entry="${CSS.escape(missing)}"]`));
  }).observe(document.body, { childList: true, subtree: true });
}

/** The page scrolls only for a person who is using the keyboard. */
function follow(entry: HTMLElement | null | undefined): void {
  entry?.focus({ preventScroll: true });
  if (entry?.matches(":focus-visible")) entry.scrollIntoView({ block: "nearest" });
}
