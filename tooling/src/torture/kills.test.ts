import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { killAtRandom } from "./kills.mjs";
import { testRig } from "./rig.fixture.js";
import { busyModel, FILES } from "./team.mjs";
import { verdictOn } from "./verdict.mjs";

test("killing hosts and commands loses nothing, repeats nothing and leaves nothing running", async () => {
  const { problems, operations } = await killAtRandom({ kills: 8, seed: 1 });
  expect(problems).toEqual([]);
  expect(operations).toBeGreaterThan(0);
}, 180_000);

test("the verdict names a lost message and a repeated call", async () => {
  const rig = await testRig(FILES, busyModel());
  appendFileSync(join(rig.root, "calls.log"), "7\n7\n");
  const { problems } = await verdictOn(rig, [{ message_id: "m_gone", mark: "[person 0.0]" }]);
  expect(problems).toEqual([
    "Lost: m_gone",
    "Never delivered: [person 0.0]",
    "Shell call 7 ran twice",
  ]);
});
