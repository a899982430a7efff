import { useLayoutEffect, useState } from "preact/hooks";

/** A value that lives outside the components, and draws again those that `use` it. */
export function cell<T>(initial: T) {
  let value = initial;
  const listeners = new Set<() => void>();
  return {
    get: () => value,
    set(next: T): void {
      if (next === value) return;
      value = next;
      for (const listener of listeners) listener();
    },
    use: function useCell(): T {
      const [, draw] = useState({ value });
      useLayoutEffect(() => {
        const redraw = () => draw({ value });
        listeners.add(redraw);
        return () => void listeners.delete(redraw);
      }, []);
      return value;
    },
  };
}
