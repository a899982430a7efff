import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { importsOf } from "../imports.mjs";

/** Users do not install the packages we bundle, so the public types may not refer to them. */
export function checkPublicTypes(folder) {
  const leaks = readdirSync(folder)
    .filter((name) => name.endsWith(".d.ts"))
    .flatMap((name) =>
      importsOf(name, readFileSync(join(folder, name), "utf8"))
        .filter(({ specifier }) => !/^(\.\/|node:)/.test(specifier))
        .map(({ specifier }) => `${name} imports ${specifier}`),
    );
  if (leaks.length > 0) {
    throw new Error(
      `${leaks.join("\n")}\nUsers do not have these packages. Spell the exported types out.`,
    );
  }
}
