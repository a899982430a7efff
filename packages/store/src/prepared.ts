import { is, Param, Placeholder, type Query, sql } from "drizzle-orm";
import type { Database } from "./database.js";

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

type Values = Record<string, unknown>;

/**
 * For the writes that every command makes. Drizzle works out what each placeholder is at every call,
 * which takes as long as SQLite's part; this does it once, at the first.
 */
export function writer(db: Database, build: () => { toSQL(): Query }): (values: Values) => void {
  const prepared = lazily(() => {
    const query = build().toSQL();
    return { statement: db.$client.prepare(query.sql), binders: query.params.map(binderFor) };
  });
  return (values) => {
    const { statement, binders } = prepared();
    statement.run(binders.map((bind) => bind(values)));
  };
}

function binderFor(parameter: unknown): (values: Values) => unknown {
  if (is(parameter, Placeholder)) return (values) => values[parameter.name];
  if (!is(parameter, Param) || !is(parameter.value, Placeholder)) return () => parameter;
  const { encoder, value } = parameter;
  return (values) => encoder.mapToDriverValue(values[value.name]);
}
