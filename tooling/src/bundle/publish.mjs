import { mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";

/** esbuild ends a chunk's name with a hash of its content. */
export const isChunk = (name) => /-[A-Z0-9]{8}\.js$/.test(name);
const isScript = (name) => name.endsWith(".js");
const isEntry = (name) => isScript(name) && !isChunk(name);

function filesIn(folder) {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)));
}

/**
 * Moves a finished bundle into a folder that may be in use. Each file is replaced in one step, and
 * entries go last, so whichever entry starts finds all its chunks. Older chunks stay for the
 * processes that have yet to load them, and are kept out of the tarball, as is what V8 has compiled.
 */
export function publish(staging, dist) {
  const fresh = filesIn(staging).sort((a, b) => Number(isEntry(a)) - Number(isEntry(b)));
  for (const name of fresh) {
    mkdirSync(dirname(join(dist, name)), { recursive: true });
    renameSync(join(staging, name), join(dist, name));
  }
  const stale = filesIn(dist).filter((name) => !fresh.includes(name));
  for (const name of stale.filter((name) => /^(migrations|docs|schemas|teams)\//.test(name))) {
    rmSync(join(dist, name), { force: true });
  }
  writeFileSync(
    join(dist, ".npmignore"),
    `${["*.compiled", ...stale.filter(isScript)].join("\n")}\n`,
  );
}
