import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { temporaryFolder } from "@troupe/testing";
import { expect, onTestFinished, test } from "vitest";
import { compileOnce } from "./compile-once.mjs";

const LARGE = `var padding="${"é".repeat(40_000)}";`;
const CHUNKS = {
  "small.js": 'var word="small";export{word,word as default};',
  "counter.js": `import given,{word as named}from"./small.js";import*as path from"node:path";${LARGE}
    var count=0;function add(){return count++}function reset(){[count]=[10]}
    var facts=async()=>[given,named,path.basename(import.meta.url),(await import("./small.js")).word,padding.length];
    export{count,add as next,reset,facts};`,
  "reader.js": `import{count}from"./counter.js";${LARGE}var read=()=>count;export{read};`,
};
const MAIN = `import{next,reset,facts}from"./counter.js";import{read}from"./reader.js";
  console.log(JSON.stringify([next(),next(),read(),reset(),read(),await facts()]));`;
const PRINTED = [0, 1, 2, null, 10, ["small", "small", "counter.js", "small", 40_000]];

test("a large chunk means the same as a script, which is compiled once and again after damage", () => {
  const folder = temporaryFolder({
    ...CHUNKS,
    "main.js": MAIN,
    "package.json": '{"type":"module"}',
  });
  onTestFinished(folder.remove);
  const run = () =>
    JSON.parse(String(execFileSync(process.execPath, [join(folder.path, "main.js")])));
  const files = (pattern: RegExp) =>
    readdirSync(folder.path).flatMap((name) => (pattern.test(name) ? join(folder.path, name) : []));
  expect(run()).toEqual(PRINTED);

  compileOnce(folder.path, Object.keys(CHUNKS));
  expect(files(/^script-/)).toHaveLength(1);
  expect(run()).toEqual(PRINTED);
  const [kept = ""] = files(/\.compiled$/);
  const { ino } = statSync(kept);
  expect([run(), statSync(kept).ino]).toEqual([PRINTED, ino]);

  const damaged = readFileSync(kept).fill(255, 100);
  writeFileSync(kept, damaged);
  expect(run()).toEqual(PRINTED);
  expect(files(/\.compiled$/)).toEqual([kept]);
  expect(readFileSync(kept).equals(damaged)).toBe(false);
});
