import { readFileSync } from "node:fs";

/** This file lies one folder below its package's root, as source and in the flat bundle alike. */
export function version(): string {
  const manifest = readFileSync(new URL("../package.json", import.meta.url), "utf8");
  return (JSON.parse(manifest) as { version: string }).version;
}
