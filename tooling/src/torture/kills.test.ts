import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { DIST } from "../checkout/paths.mjs";
import { processesOf } from "../rig/processes.mjs";
import { bash, channel, persona, reply, until } from "../rig/rig.mjs";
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

test("the next host ends what a precondition left, even when its shell has gone", async () => {
  // The child ignores the first signal, which leaves time to kill the host that is ending it.
  const run = `test -e ran || { touch ran; trap '' TERM; tail -f "$PWD/ran" >/dev/null & }`;
  const yaml = `members: [coder]\npreconditions: [{name: once, run: ${JSON.stringify(run)}}]`;
  const rig = await testRig({ ...persona("coder"), ...channel("gate", yaml) }, [reply("Done.")]);
  const children = () => rig.processes().filter(({ command }) => command.startsWith("tail"));
  const answered = rig.must("nxc", "send", "--to", "gate", "Go.", "--wait");
  await until("the child runs", () => children().length > 0);
  await until(
    "its shell has gone",
    () => !rig.processes().some(({ command }) => command.startsWith("bash")),
  );
  await rig.endHosts("SIGKILL");
  expect(await answered).toMatchObject({ outcome: "answered" });
  expect(children()).toEqual([]);
});

test("the reader of a sandboxed line is seen, although it names no folder of the workspace", async () => {
  const rig = await testRig(persona("coder"), [bash("sleep 600")]);
  await rig.must("nxc", "send", "--to", "coder", "Go.");
  const readers = () => rig.processes().filter(({ command }) => command.startsWith("cat /"));
  await expect.poll(readers).toHaveLength(1);
});

test("a child that still shows its host's command line is not taken for a host", () => {
  const host = `node ${join(DIST, "host.js")} /project`;
  const table = `  10     1 Ssl ${host}\n  11    10 R ${host}\n`;
  expect(processesOf(table).map(({ kind }) => kind)).toEqual(["host", "other"]);
});
