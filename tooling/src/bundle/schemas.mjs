import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "tsup";
import { ROOT } from "../checkout.mjs";

/** Writes the JSON Schemas of the declaration files to `schemas/`, from the loader's own schemas. */
export async function writeSchemas(folder) {
  const outDir = join(folder, "schemas");
  mkdirSync(outDir, { recursive: true });
  await build({
    config: false,
    entry: { generate: join(ROOT, "packages/declarations/src/json-schemas.ts") },
    outDir,
    tsconfig: join(ROOT, "tsconfig.bundle.json"),
    format: "esm",
    noExternal: [/./],
    banner: {
      js: 'import{createRequire}from"node:module";const require=createRequire(import.meta.url);',
    },
    silent: true,
  });
  const script = join(outDir, "generate.js");
  const { jsonSchemas } = await import(pathToFileURL(script).href);
  rmSync(script);
  for (const [name, schema] of Object.entries(jsonSchemas())) {
    writeFileSync(join(outDir, name), `${JSON.stringify(schema, null, 2)}\n`);
  }
}
