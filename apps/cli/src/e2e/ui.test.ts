import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bash, DIST, reply, skill, startProject } from "./project.fixture.js";

test("nxs ui prints its link at once, serves the bundled page, and ends on Ctrl-C", async () => {
  const project = await startProject({ files: skill("coder") });
  const ui = project.run("nxs", ["ui", "--json"]);
  let printed = "";
  ui.child.stdout.on("data", (chunk) => {
    printed += chunk;
  });
  await expect.poll(() => printed).toMatch(/}\n$/);
  const { url, port } = JSON.parse(printed);
  const at = (path) => fetch(Object.assign(new URL(url), { pathname: path }));
  expect(await (await at("/page.js")).text()).toContain("Nothing needs you");

  const second = await project.json("nxs", ["ui", "--port", `${port}`]);
  expect(second.error.code).toBe("port_unavailable");

  expect((await at("/changes")).status).toBe(200);
  ui.child.kill("SIGINT");
  const { code, stdout, stderr } = await ui;
  expect([code, JSON.parse(stdout), stderr]).toEqual([0, { url, port }, ""]);
});

test("a session may not start the dashboard", async () => {
  const command = `node ${join(DIST, "nxs.js")} ui`;
  const project = await startProject({
    files: skill("coder"),
    scripts: { coder: [bash(command), ({ lastText }) => reply(lastText)] },
  });
  expect((await project.ask("coder")).answer).toContain("The dashboard is for people.");
});

test("the notices hold the licences of the page's libraries", () => {
  const notices = readFileSync(join(DIST, "THIRD-PARTY-NOTICES.txt"), "utf8");
  for (const name of ["preact", "marked", "entities", "@dagrejs/dagre"]) {
    expect(notices).toMatch(new RegExp(`^${name} \\d`, "m"));
  }
});
