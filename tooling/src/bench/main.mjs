// pnpm bench [ROW…]. A row is a file in rows/ whose default export resolves to its figures.
import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { conditions, HEADING, holds, lineOf } from "./report.mjs";

const ROWS = readdirSync(join(import.meta.dirname, "rows")).map((file) => basename(file, ".mjs"));

const asked = process.argv.slice(2);
const unknown = asked.find((name) => !ROWS.includes(name));
if (unknown) {
  console.error(`There is no row "${unknown}". The rows are: ${ROWS.join(", ")}.`);
  process.exit(2);
}

console.log(HEADING);
for (const name of asked.length > 0 ? asked : ROWS) {
  try {
    const { default: row } = await import(`./rows/${name}.mjs`);
    for (const figure of await row()) {
      console.log(lineOf(name, figure));
      if (!holds(figure)) process.exitCode = 1;
    }
  } catch (error) {
    console.error(`The row "${name}" could not be measured.`, error);
    process.exitCode = 1;
  }
}
console.log(`\n${conditions()}`);
