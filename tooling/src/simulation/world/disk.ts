import { createPrivateKey, hash } from "node:crypto";
import { type Database, openDatabase } from "@troupe/store";
import { type Signer, signerOf } from "@troupe/sync/keys";
import { remembering } from "./shortcuts.js";

/** What a workspace keeps when its processes die. */
export interface Disk {
  root: string;
  database: Database;
  /** Whether a transaction is under way. */
  isLocked: boolean;
  /** Call it after a commit by any process but the workspace's host. */
  noteForeignCommit(): void;
}

const disks = new Map<string, Disk & { wipe(): void }>();
const keys = new Map<string, Signer>();
/** What comes before the 32 bytes of an Ed25519 key in PKCS #8. */
const KEY_HEAD = "302e020100300506032b657004220420";

/** Migrating and compiling SQL would cost more than a run does, so each run empties the last one's database. */
export function emptyDisk(root: string): Disk {
  const disk = disks.get(root) ?? newDisk(root);
  disks.set(root, disk);
  disk.wipe();
  return disk;
}

/** Real keys, so all is signed and checked. They are fixed, since machines are ordered by their keys' hashes. */
export function keyOf(root: string): Signer {
  let signer = keys.get(root);
  if (!signer) {
    const key = Buffer.from(KEY_HEAD + hash("sha256", root), "hex");
    const privateKey = createPrivateKey({ key, format: "der", type: "pkcs8" });
    signer = signerOf(privateKey.export({ type: "pkcs8", format: "pem" }).toString());
    signer.sign = remembering(signer.sign);
    keys.set(root, signer);
  }
  return signer;
}

function newDisk(root: string) {
  const database = openDatabase(":memory:");
  const sqlite = database.$client;
  const prepare = sqlite.prepare.bind(sqlite);
  // All processes share one connection, so SQLite cannot tell the host when another has committed.
  let foreignCommits = 0;
  const dataVersion = { pluck: () => ({ get: () => foreignCommits }) };
  const statements = new Map<string, unknown>([["PRAGMA data_version", dataVersion]]);
  const once = (sql: string) => statements.get(sql) ?? statements.set(sql, prepare(sql)).get(sql);
  // Each store defines the same functions, and to define one again makes SQLite compile every statement anew.
  const functions = new Set<string>();
  const define = sqlite.function.bind(sqlite);
  const defineOnce = (name: string, compute: (...args: unknown[]) => unknown) => {
    if (!functions.has(name)) define(name, compute);
    functions.add(name);
  };
  Object.assign(sqlite, { prepare: once, function: defineOnce });

  const tables = prepare<[], { name: string; type: string; schema: string }>("PRAGMA table_list")
    .all()
    .filter(({ name, schema }) => schema === "main" && name !== "sqlite_schema");
  const deletions = tables.flatMap(({ name, type }) => {
    // This index reads its text from `messages`, so it cannot find what to delete once that is empty.
    if (name === "messages_text")
      return prepare(`INSERT INTO ${name} (${name}) VALUES ('delete-all')`);
    return type === "table" || type === "virtual" ? prepare(`DELETE FROM "${name}"`) : [];
  });
  return {
    root,
    database,
    isLocked: false,
    noteForeignCommit: () => void foreignCommits++,
    wipe: sqlite.transaction(() => {
      for (const deletion of deletions) deletion.run();
    }),
  };
}
