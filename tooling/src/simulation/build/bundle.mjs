import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { MIGRATIONS } from "../../bundle/for-node.mjs";
import { ROOT } from "../../checkout/paths.mjs";
import { standIns } from "./stand-ins.mjs";

/**
 * A change to one file of the product, made in the bundle only. `text` must occur there exactly once.
 * With `bias`, only the seeds that favour that kind of run are played.
 * @typedef {{ name: string, bias?: string, file: string, text: string, replacement: string }} PlantedBug
 */

/**
 * Bundles the simulation, the product's source and the stand-ins into a folder, and gives the script.
 * @param {string} folder
 * @param {PlantedBug} [bug]
 */
export async function bundle(folder, bug) {
  const outfile = join(folder, "worker.mjs");
  await build({
    entryPoints: [join(ROOT, "tooling/src/simulation/worker.ts")],
    outfile,
    bundle: true,
    platform: "node",
    format: "esm",
    target: "node20",
    // Without chunks `import()` reads no file, and so takes the same number of ticks in every run.
    splitting: false,
    plugins: bug ? [standIns(), plant(bug)] : [standIns()],
    logLevel: "silent",
  });
  cpSync(MIGRATIONS, join(folder, "migrations"), { recursive: true });
  return outfile;
}

/** @param {PlantedBug} bug */
function plant(bug) {
  const contents = sourceWith(bug);
  let isPlanted = false;
  return {
    name: "planted-bug",
    setup(build) {
      build.onLoad({ filter: /\.ts$/ }, ({ path }) => {
        if (path !== join(ROOT, bug.file)) return undefined;
        isPlanted = true;
        return { contents, loader: "ts" };
      });
      const text = `${bug.file} is not part of the simulation.`;
      build.onEnd(() => ({ errors: isPlanted ? [] : [{ text }] }));
    },
  };
}

/** The text of the bug's file, with the bug in it. @param {PlantedBug} bug */
export function sourceWith({ file, text, replacement }) {
  const parts = readFileSync(join(ROOT, file), "utf8").split(text);
  if (parts.length === 2) return parts.join(replacement);
  throw new Error(
    `${file} must hold this text once, but holds it ${parts.length - 1} times: ${text}`,
  );
}
