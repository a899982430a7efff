import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { checkInstalled } from "./checks.mjs";
import { install, SOURCES } from "./install.mjs";

const REUSE = "--reuse-sqlite";
const reuseSqlite = process.argv.includes(REUSE);
const named = process.argv.slice(2).filter((word) => word !== REUSE);
if (!named.every((word) => Object.hasOwn(SOURCES, word))) {
  console.error(`Usage: pnpm check-install [tarball] [git] [${REUSE}]`);
  process.exit(2);
}

const count = { passed: 0, failed: 0 };

async function check(name, body) {
  try {
    await body();
    count.passed += 1;
    console.log(`ok    ${name}`);
  } catch (error) {
    count.failed += 1;
    console.log(`FAIL  ${name}\n`, error);
  }
}

for (const source of named.length > 0 ? named : Object.keys(SOURCES)) {
  console.log(`\n== npm install from ${source}`);
  const scratch = mkdtempSync(join(tmpdir(), "troupe-install-"));
  await check(`the ${source} installs and loads`, () =>
    checkInstalled(install(source, scratch, { reuseSqlite }), check),
  );
  rmSync(scratch, { recursive: true, force: true });
}
console.log(`${count.passed} passed, ${count.failed} failed`);
process.exitCode = count.failed > 0 ? 1 : 0;
