/**
 * When what has the focus goes, as a button does once it has acted, the focus moves to its card, to the card that
 * takes that one's place, or to the view. It never moves to a button, which a second key press would set off.
 */
export function keepFocus(): void {
  let focused: Element | undefined;
  let heirs: (Element | null | undefined)[] = [];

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
  });

  new MutationObserver(() => {
    if (!focused || focused.isConnected || document.activeElement !== document.body) return;
    const heir = heirs.find((it) => it?.isConnected && it.matches("[tabindex]"));
    ((heir ?? document.querySelector("main")) as HTMLElement | null)?.focus({
      preventScroll: true,
    });
  }).observe(document.body, { childList: true, subtree: true });
}
