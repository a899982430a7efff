import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { temporaryFolder } from "./index.js";

test("holds nested text and bytes until it is removed", () => {
  const folder = temporaryFolder({ "a/b/c.txt": "é" });
  folder.write({ "d.bin": Uint8Array.of(0xff) });
  expect(readFileSync(join(folder.path, "a/b/c.txt"), "utf8")).toBe("é");
  expect([...readFileSync(join(folder.path, "d.bin"))]).toEqual([0xff]);
  folder.remove();
  expect(existsSync(folder.path)).toBe(false);
});
