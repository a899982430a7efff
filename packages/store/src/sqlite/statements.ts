import type Sqlite from "better-sqlite3";
import { Column, is, Param, Placeholder, type Query, sql } from "drizzle-orm";
import type { BetterSQLite3Database } from "drizzle-orm/better-sqlite3";
import { integer } from "drizzle-orm/sqlite-core";

export type Database = BetterSQLite3Database & { $client: Sqlite.Database };

export const flag = (name: string) => integer(name, { mode: "boolean" }).notNull();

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

interface Built {
  toSQL(): Query;
}

/**
 * For the writes that every command makes. Drizzle works out what each placeholder is at every call,
 * which takes as long as SQLite's part; this does it once, at the first.
 */
export function writer(db: Database, build: () => Built): (values: Values) => Sqlite.RunResult {
  const prepared = lazily(() => compile(db, build()));
  return (values) => {
    const { statement, bind } = prepared();
    return statement.run(...bind(values));
  };
}

const ROWS_AT_ONCE = 16;

/**
 * The same for many rows, in their order. SQLite takes several in one statement at little more than half
 * the cost. `build` is for one row, whose values must be plain and its only parameters. Call the result inside
 * `write`: a failure may leave some of the rows, until that is undone.
 */
export function inserter(db: Database, build: () => Built) {
  const one = lazily(() => compile(db, build()));
  const many = lazily(() => {
    // With `or fail`, SQLite keeps no journal for the statement.
    const text = one()
      .statement.source.replace("insert", "insert or fail")
      .replace(/(?<= values )\([^)]*\)/, (row) => Array(ROWS_AT_ONCE).fill(row).join());
    return db.$client.prepare(text);
  });
  return (rows: readonly Values[]): void => {
    let done = 0;
    for (; rows.length - done >= ROWS_AT_ONCE; done += ROWS_AT_ONCE) {
      const cells: unknown[] = [];
      for (const values of rows.slice(done, done + ROWS_AT_ONCE)) one().bind(values, cells);
      many().run(...cells);
    }
    for (const values of rows.slice(done)) one().statement.run(...one().bind(values));
  };
}

/** The same for the reads, and for their rows. It selects plain columns only. */
export function reader<Row>(
  db: Database,
  build: () => Built & { _: { result: Row[]; selectedFields: Record<string, Column> } },
) {
  const prepared = lazily(() => {
    const select = build();
    const { statement, bind } = compile(db, select);
    return { statement: statement.raw(), bind, columns: Object.entries(select._.selectedFields) };
  });
  function rowOf(cells: unknown): Row {
    const row: Values = {};
    prepared().columns.forEach(([name, column], index) => {
      const cell = (cells as unknown[])[index];
      row[name] = cell === null ? null : column.mapFromDriverValue(cell);
    });
    return row as Row;
  }
  return {
    get(values: Values = {}): Row | undefined {
      const { statement, bind } = prepared();
      const cells = statement.get(...bind(values));
      return cells === undefined ? undefined : rowOf(cells);
    },
    all(values: Values = {}): Row[] {
      const { statement, bind } = prepared();
      return statement.all(...bind(values)).map(rowOf);
    },
  };
}

function compile(db: Database, built: Built) {
  const query = built.toSQL();
  const binders = query.params.map(binderFor);
  function bind(values: Values, cells: unknown[] = []): unknown[] {
    for (const binder of binders) cells.push(binder(values));
    return cells;
  }
  return { statement: db.$client.prepare(query.sql), bind };
}

function binderFor(parameter: unknown): (values: Values) => unknown {
  if (is(parameter, Placeholder)) return (values) => values[parameter.name];
  if (!is(parameter, Param) || !is(parameter.value, Placeholder)) return () => parameter;
  const { encoder, value } = parameter;
  if (encoder.mapToDriverValue === Column.prototype.mapToDriverValue) return binderFor(value);
  return (values) => {
    const given = values[value.name];
    return given === null ? null : encoder.mapToDriverValue(given);
  };
}
