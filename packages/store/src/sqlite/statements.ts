import type Sqlite from "better-sqlite3";
import { Column, is, Param, Placeholder, type Query, sql } from "drizzle-orm";
import type { BetterSQLite3Database } from "drizzle-orm/better-sqlite3";
import { integer } from "drizzle-orm/sqlite-core";

export type Database = BetterSQLite3Database & { $client: Sqlite.Database };

export const flag = (name: string) => integer(name, { mode: "boolean" }).notNull();

/**
 * Prepares a statement on first use, so a short command pays only for those it runs. SQLite recompiles a
 * statement with a bound `LIMIT` at each use, so statements that `get` a single row have no `LIMIT`.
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
 * A fast path for the writes that every command makes. Drizzle resolves each placeholder at every call, which
 * takes as long as SQLite's own work. This resolves them once, at the first call.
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
 * Like `writer`, for many rows in order. Inserting several in one statement costs little more than half as
 * much. `build` inserts one row, whose values must be plain and be the statement's only parameters. Call the
 * result inside `write`: a failure may leave some of the rows until the transaction is rolled back.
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

/** Like `writer`, for reads and for decoding their rows. It selects plain columns only. */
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
