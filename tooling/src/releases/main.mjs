// Writes the fixture of the version in package.json. Run it before a release, and never after.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { ROOT } from "../checkout/paths.mjs";
import { FIXTURES, openToRead, readAll, restore } from "./readings.mjs";
import { startSample } from "./sample.mjs";

/** Takes this machine's paths and the sessions' tokens out of a database, and checks that they are gone. */
function scrub(file, { root, env }) {
  const sqlite = new Sqlite(file);
  const tokens = sqlite.prepare("SELECT token FROM specs").pluck().all();
  const replacements = [
    [root, "/project"],
    [env.HOME, "/home/user"],
    [env.ANTHROPIC_BASE_URL, "http://localhost"],
    ...tokens.map((token, index) => [token, `void-${index}`]),
    // A row that quotes a message holds the offset of the quote, so no text may change its length.
  ].map(([old, fresh]) => [old, fresh.padEnd(old.length, "_")]);
  const columns = sqlite
    .prepare(
      `SELECT t.name, c.name FROM pragma_table_list t, pragma_table_info(t.name) c
       WHERE t.schema = 'main' AND t.type = 'table' AND c.type = 'TEXT' COLLATE NOCASE
         AND t.name NOT LIKE 'sqlite%'`,
    )
    .raw()
    .all();
  for (const [table, column] of columns) {
    const update = sqlite.prepare(
      `UPDATE "${table}" SET "${column}" = replace("${column}", @old, @new) WHERE instr("${column}", @old)`,
    );
    for (const [old, fresh] of replacements) update.run({ old, new: fresh });
  }
  sqlite.exec("VACUUM").close();

  const bytes = readFileSync(file);
  const machine = [ROOT, process.execPath, `"${hostname()}"`, env.ANTHROPIC_API_KEY];
  const left = [...replacements.map(([old]) => old), ...machine].find((text) =>
    bytes.includes(text),
  );
  if (left) throw new Error(`The fixture still holds ${left}.`);
}

async function readingsOf(file) {
  const rig = await restore(file);
  const workspace = await openToRead(rig);
  try {
    return await readAll(workspace);
  } finally {
    await workspace.close();
    await rig.close();
  }
}

const { version } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
const sample = await startSample();
try {
  const { file } = await sample.must("nxs", "backup", "fixture.db");
  scrub(file, sample);
  const lines = (await readingsOf(file)).map((reading) => `${JSON.stringify(reading)}\n`);
  mkdirSync(FIXTURES, { recursive: true });
  writeFileSync(join(FIXTURES, `${version}.db`), readFileSync(file));
  writeFileSync(join(FIXTURES, `${version}.jsonl`), lines.join(""));
  console.log(`Wrote ${join(FIXTURES, version)}.db and .jsonl, with ${lines.length} readings.`);
} finally {
  await sample.close();
}
