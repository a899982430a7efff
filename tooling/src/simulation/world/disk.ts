import { type Database, openDatabase } from "@troupe/store";

const disks = new Map<string, Database>();

/**
 * An empty database that outlives every simulated process. Migrating and compiling SQL would cost more
 * than a run does, so each run is one transaction that the next rolls back, and its own are savepoints.
 */
export function emptyDisk(name: string): Database {
  const disk = disks.get(name) ?? withStatementsKept(openDatabase(":memory:"));
  disks.set(name, disk);
  if (disk.$client.inTransaction) disk.$client.exec("ROLLBACK");
  disk.$client.exec("BEGIN");
  return disk;
}

function withStatementsKept(disk: Database): Database {
  const prepare = disk.$client.prepare.bind(disk.$client);
  const statements = new Map<string, unknown>();
  const once = (sql: string) => statements.get(sql) ?? statements.set(sql, prepare(sql)).get(sql);
  Object.assign(disk.$client, { prepare: once });
  return disk;
}
