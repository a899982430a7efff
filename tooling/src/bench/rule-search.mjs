import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { DIST } from "../checkout.mjs";
import { measure } from "./measure.mjs";

const RULES = 10_000;
const RULES_PER_FILE = 100;
const WORDS_PER_RULE = 200;
const VOCABULARY = 20_000;
const LIMIT_MS = 10;
const ROUNDS = Number(process.argv[2] ?? 21);
const VERBS = ["triage", "diagnose", "plan", "implement", "review"];

/** A word's number is its rank: `w1` is in every rule, and `w5000` in a few dozen. */
const SEARCHES = [
  { name: "a subject", text: "review.area-44.case-4404" },
  { name: "two rare words", text: "w900 w5000" },
  { name: "a verb and a word", text: "review w300" },
  { name: "a sentence", text: "w1 w2 w7 w40 w300 w1200 w9000" },
  { name: "one verb's rules", text: "w300 w900", options: { verb: "plan" } },
  { name: "a word in every rule", text: "w1" },
];

const { openWorkspace } = await import(pathToFileURL(join(DIST, "index.js")).href);
const root = mkdtempSync(join(tmpdir(), "troupe-bench-"));
writeLibrary();
const workspace = await openWorkspace({ cwd: root, env: {} });
try {
  const start = performance.now();
  await search(SEARCHES[0]);
  const seconds = ((performance.now() - start) / 1000).toFixed(1);
  console.log(`\nSearching 10,000 rules. Parsing and indexing them, once, took ${seconds} s.\n`);
  const tasks = SEARCHES.map((row) => () => search(row));
  for (const [index, median] of (await measure(tasks, ROUNDS)).entries()) {
    const isOver = median > LIMIT_MS;
    const verdict = `${isOver ? "OVER" : "within"} the limit of ${LIMIT_MS} ms`;
    console.log(
      `${SEARCHES[index]?.name.padEnd(24)} ${median.toFixed(1).padStart(6)} ms  ${verdict}`,
    );
    if (isOver) process.exitCode = 1;
  }
} finally {
  await workspace.close();
  rmSync(root, { recursive: true });
}

async function search(row) {
  const { name, text, options } = row;
  const { items } = await workspace.rules.search(text, options);
  if (items.length < 10) throw new Error(`The search for ${name} found only ${items.length}.`);
}

function writeLibrary() {
  mkdirSync(join(root, ".nxs"));
  mkdirSync(join(root, "library", "skills"), { recursive: true });
  writeFileSync(join(root, "gateway.yaml"), "repos: [{path: library}]\n");
  writeFileSync(join(root, "library", "praxec.repo.yaml"), "namespace: bench\n");
  const word = seededWords();
  for (let file = 0; file < RULES / RULES_PER_FILE; file++) {
    const rules = Array.from({ length: RULES_PER_FILE }, (_, place) => {
      const index = file * RULES_PER_FILE + place;
      const verb = VERBS[index % VERBS.length];
      const body = Array.from({ length: WORDS_PER_RULE }, word).join(" ");
      const fields = `    verb: ${verb}\n    lifecycle: stable\n    body: |\n      ${body}\n`;
      return `  ${verb}.area-${file}.case-${index}:\n${fields}`;
    });
    writeFileSync(join(root, "library", "skills", `${file}.yaml`), `skills:\n${rules.join("")}`);
  }
}

/** Words as frequent as those of prose: the nth is n times rarer than the first. */
function seededWords() {
  let state = 1;
  return () => {
    state = (state * 48_271) % 2_147_483_647;
    return `w${Math.floor(VOCABULARY ** (state / 2_147_483_647))}`;
  };
}
