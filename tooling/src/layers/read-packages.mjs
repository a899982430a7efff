import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { importsOf } from "../imports.mjs";

/** Each package's manifest and imports, with paths relative to the root. */
export function readPackages(root) {
  const read = (file) => readFileSync(join(root, file), "utf8");
  const has = (file) => existsSync(join(root, file));
  return ["packages", "apps"]
    .filter(has)
    .flatMap((group) => readdirSync(join(root, group)).map((name) => join(group, name)))
    .concat("tooling")
    .filter((folder) => has(join(folder, "package.json")))
    .map((folder) => ({
      folder,
      manifest: JSON.parse(read(join(folder, "package.json"))),
      imports: sourceFiles(root, folder).flatMap((file) =>
        importsOf(file, read(file)).map((found) => ({ ...found, file })),
      ),
    }));
}

function sourceFiles(root, folder) {
  return readdirSync(join(root, folder), { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return entry.name === "node_modules" ? [] : sourceFiles(root, path);
    return /\.[cm]?[jt]sx?$/.test(entry.name) ? [path] : [];
  });
}
