import { join } from "node:path";
import { temporaryFolder } from "@troupe/testing";
import { expect, it, onTestFinished } from "vitest";
import { reportOf } from "./report.mjs";

const OPEN = "declare function open(): Handle;";
const HANDLE = "interface Handle { size: Size }";

function report(statements: string, size = "number") {
  const folder = temporaryFolder({
    "index.d.ts": `import { Size } from "./chunk.js";\n${statements}\nexport { open };`,
    "chunk.d.ts": `export type Size = ${size};`,
  });
  onTestFinished(folder.remove);
  return reportOf(join(folder.path, "index.d.ts"));
}

it("changes with a type that an export only refers to, in whichever file", () => {
  expect(report(OPEN + HANDLE)).toContain("type Size = number;");
  expect(report(OPEN + HANDLE, "string")).toContain("type Size = string;");
});

it("changes when a type becomes an export", () => {
  expect(report(`${OPEN} export ${HANDLE}`)).toContain("// export Handle");
  expect(report(OPEN + HANDLE)).not.toContain("// export Handle");
});

it("does not change with comments, order or what no export reaches", () => {
  expect(report(`${HANDLE} /** Opens. */ ${OPEN} type Unused = 1;`)).toBe(report(OPEN + HANDLE));
});
