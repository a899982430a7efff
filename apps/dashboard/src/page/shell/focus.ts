/**
 * When what has the focus goes, as a button does once it has acted, the focus moves to its card, to the card that
 * takes that one's place, or to the view. It never moves to a button, which a second key press would set off.
 * An entry that moves to another list of its view takes the focus along.
 */
export function keepFocus(): void {
  let focused: Element | undefined;
  let heirs: (Element | null | undefined)[] = [];
  let view: Element | null = null;
  /** The address of the entry that went. Its next list may load later, so it is kept until the focus moves on. */
  let missing: string | undefined;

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
    missing = undefined;
  });

  new MutationObserver(() => {
    if (focused && !focused.isConnected && document.activeElement === document.body) {
      const address = view?.isConnected ? addressOf(focused) : undefined;
      const heir = heirs.find((it) => it?.isConnected && it.matches("[tabindex]"));
      focus(heir ?? document.querySelector("main"));
      missing = address;
    }
    if (missing)
      focus([...(view?.querySelectorAll(ENTRY) ?? [])].find((it) => addressOf(it) === missing));
  }).observe(document.body, { childList: true, subtree: true });
}

const ENTRY = "a.row";

const addressOf = (element: Element) =>
  element.matches(ENTRY) ? (element as HTMLAnchorElement).href : undefined;

const focus = (element: Element | null | undefined) =>
  (element as HTMLElement | null | undefined)?.focus({ preventScroll: true });
