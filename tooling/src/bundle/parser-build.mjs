import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

const PARSERS = ["packages/core/src", "packages/declarations/src"];

const isSource = (name) => name.endsWith(".ts") && !/\.(test|fixture)\.ts$/.test(name);

/** A hash of all the code that decides what a declaration parses to. It keys the parse cache. */
export function parserBuild(root) {
  const sources = PARSERS.flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true, encoding: "utf8" })
      .filter(isSource)
      .map((name) => join(folder, name)),
  );
  const hash = createHash("sha256");
  for (const file of ["pnpm-lock.yaml", ...sources.sort()]) {
    hash.update(readFileSync(join(root, file)));
  }
  return hash.digest("hex").slice(0, 12);
}
