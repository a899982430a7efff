import { signal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";

/** The longest gap between the two clicks of a double click. */
const HOLD_MS = 500;

/** While it is set, no click acts: what is under the pointer may not be what the person aimed at. */
export const isPointerHeld = signal(false);
let release: ReturnType<typeof setTimeout> | undefined;

export function holdPointer(): void {
  isPointerHeld.value = true;
  clearTimeout(release);
  release = setTimeout(() => {
    isPointerHeld.value = false;
  }, HOLD_MS);
}

/**
 * Holds the pointer when any of these items changes or is removed. Appending one moves nothing, so it does not
 * count.
 */
export function useHoldOnChange(shown: string[]): void {
  const before = useRef(shown);
  useLayoutEffect(() => {
    if (before.current.some((it, place) => it !== shown[place])) holdPointer();
    before.current = shown;
  });
}
