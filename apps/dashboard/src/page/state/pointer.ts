import { signal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";

/** As long as the two clicks of a double click may be apart. */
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

/** Holds the pointer when any of these changes or goes. More may be added at the end, which moves nothing. */
export function useHoldOnChange(shown: string[]): void {
  const before = useRef(shown);
  useLayoutEffect(() => {
    if (before.current.some((it, place) => it !== shown[place])) holdPointer();
    before.current = shown;
  });
}
