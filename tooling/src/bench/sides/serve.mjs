// Runs the work of one side for the parent process, and sees that it was stored durably.
import assert from "node:assert/strict";
import Sqlite from "better-sqlite3";

const DURABLE = { journal: "wal", synchronous: 2 };
let settings;

// Both sides run on this build of SQLite, so their own connections can be asked as they close.
const { close } = Sqlite.prototype;
Sqlite.prototype.close = function () {
  const ask = (name) => this.pragma(name, { simple: true });
  if (this.name.endsWith(".db")) {
    settings = { journal: ask("journal_mode"), synchronous: ask("synchronous") };
  }
  return close.call(this);
};

const side = await import(`./${process.argv[2]}.mjs`);
process.on("message", async (/** @type {any} */ { work, args }) => {
  settings = undefined;
  const result = await side[work](...args);
  assert.deepEqual(settings, DURABLE);
  process.send?.(result);
});
