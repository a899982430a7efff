// The bundle wraps a few real functions in these. Each gives the same answers in less time.

const kept = new WeakMap<object, unknown[]>();
let opening: { statements: unknown[]; count: number } | undefined;

/** Each process opens a store of its own. All ask for the same statements in the same order, and those hold no data. */
export function withStatementsKept<T>(database: object, open: () => T): T {
  opening = { statements: kept.get(database) ?? [], count: 0 };
  kept.set(database, opening.statements);
  try {
    return open();
  } finally {
    opening = undefined;
  }
}

/** Wraps a function with which the store makes statements, so that `withStatementsKept` can reuse them. */
export function keeping<Args extends unknown[], T>(make: (...args: Args) => T) {
  return (...args: Args): T => {
    if (!opening) return make(...args);
    const index = opening.count++;
    opening.statements[index] ??= make(...args);
    return opening.statements[index] as T;
  };
}

const MOST_REMEMBERED = 2000;

/** For a pure function of texts, such as the check of a signature that every machine makes. */
export function remembering<Args extends string[], T>(compute: (...args: Args) => T) {
  const known = new Map<string, T>();
  return (...args: Args): T => {
    const key = args.join("\0");
    if (known.has(key)) return known.get(key) as T;
    if (known.size === MOST_REMEMBERED) known.clear();
    return known.set(key, compute(...args)).get(key) as T;
  };
}

/** Drizzle's `is` also looks for the classes of a second copy of itself, and the bundle has none. */
export const byClassAlone = () => (value: unknown, type: new () => unknown) =>
  value instanceof type;
