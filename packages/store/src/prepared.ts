import { sql } from "drizzle-orm";

/**
 * Prepares a statement at its first use: a short command pays only for those it runs. SQLite compiles one
 * with a bound `LIMIT` again at each use, so those that `get` a single row have none.
 */
export function lazily<T>(prepare: () => T): () => T {
  let statement: T | undefined;
  return () => {
    statement ??= prepare();
    return statement;
  };
}

export const param = sql.placeholder;

/** A placeholder for each name, for the values of an insert. */
export function params<Name extends string>(...names: Name[]) {
  const entries = names.map((name) => [name, param(name)]);
  return Object.fromEntries(entries) as Record<Name, ReturnType<typeof param>>;
}

/** In an upsert, the value that the insert would have written. */
export function excluded(column: string) {
  return sql`excluded.${sql.identifier(column)}`;
}
