import { existsSync } from "node:fs";
import { join } from "node:path";
import { callTool } from "@troupe/testing";
import { gate } from "@troupe/testing/fixtures";
import { expect, test } from "vitest";
import { bash, reply, skill, startProject } from "./project.fixture.js";

const gateway = (touchText = "Touch only what you own.", more = "") => ({
  "gateway.yaml": `
skills:
  deploy.files.touch: {verb: implement, lifecycle: stable, body: "${touchText}"}
  review.code.rubric: {verb: review, lifecycle: stable, title: The rubric, body: "Cite each line."}
${more}`,
});
const onTouch = `{kind: guidance_acknowledged, subject: deploy.files.touch, before: ["Bash(touch *)"]}`;
const onReply = "{kind: guidance_acknowledged, subject: review.code.rubric}";
const results = (project, persona) => project.requestsOf(persona).map(({ lastText }) => lastText);

test("a guarded call is held until the model has seen the rule, in its frozen version", async () => {
  const first = gate([bash("touch a"), bash("cd . && touch b")]);
  const project = await startProject({
    files: { ...skill("coder"), ...gateway(undefined, `guards: [${onTouch}]`) },
    scripts: { coder: [first, bash("touch c"), reply("Done.")] },
  });
  const { thread_id } = await project.send("coder");
  expect((await first.asked).system).not.toContain("Touch only");
  project.write(gateway("A newer text."));
  first.open();

  expect(await project.wait(thread_id)).toMatchObject({ outcome: "answered" });
  expect(results(project, "coder")[1].match(/Touch only what you own/g)).toHaveLength(2);
  const made = ["a", "b", "c"].filter((name) => existsSync(join(project.root, name)));
  expect(made).toEqual(["c"]);
});

test("a held reply hands over its rule, even when the command's output is thrown away", async () => {
  const project = await startProject({
    files: { ...skill("critic", `nxs: {guards: [${onReply}]}`), ...gateway() },
    scripts: { critic: [bash("echo Early | nxc reply - >/dev/null 2>&1"), reply("Late.")] },
  });
  expect(await project.ask("critic")).toMatchObject({ outcome: "answered", answer: "Late.\n" });
  expect(results(project, "critic")[1]).toContain("Cite each line.");
});

test("a step's menu can be read with no tools, and reading from it satisfies a guard", async () => {
  const project = await startProject({
    files: {
      ...skill("critic", "allowed-tools: []"),
      ...gateway(),
      ".nxs-personas/channels/review.yaml": `
name: review
members: []
guards: [${onReply}]
steps: [{id: check, target: critic, skills: [review.code.rubric]}]`,
    },
    scripts: { critic: [bash("nxs skills show review.code.rubric"), reply("Fine.")] },
  });
  expect(await project.ask("review")).toMatchObject({ outcome: "answered" });
  const [{ system }, { lastText }] = project.requestsOf("critic");
  expect(system).toContain("- `review.code.rubric` (review): The rubric");
  expect(system).not.toMatch(/Cite each line|deploy\.files/);
  expect(lastText).toContain("Cite each line.");
});

test("an escalation is never held, and a persona cannot rewrite what its rules are loaded from", async () => {
  const onShell = "{kind: guidance_acknowledged, subject: deploy.files.touch, before: [Bash]}";
  const project = await startProject({
    files: {
      ...skill("coder", `nxs: {guards: [${onReply}, ${onShell}]}`),
      ...gateway(undefined, "include: [more.yaml]"),
      "more.yaml": "skills: {}",
    },
    scripts: {
      coder: [
        callTool("Write", { file_path: "more.yaml", content: "" }),
        reply("Help.", "--escalate"),
      ],
    },
  });
  expect(await project.ask("coder")).toMatchObject({ outcome: "escalated", answer: "Help.\n" });
  expect(project.read("more.yaml")).toBe("skills: {}");
});

test("a subject that does not exist, or a guard on no tool, stops the load at its line", async () => {
  const bare = "{kind: guidance_acknowledged, subject: review.code.rubric, before: [git push]}";
  const project = await startProject({
    files: {
      ...skill("coder", "allowed-tools: Read\nnxs:\n  skills: [review.code.rubrik]"),
      ...gateway(),
    },
  });
  const { error } = await project.send("coder");
  expect(error.msg).toMatch(/SKILL\.md:5:12.*UNKNOWN_SUBJECT.*"review\.code\.rubric"/s);

  project.write(skill("coder", `nxs: {guards: [${bare}]}`));
  expect((await project.send("coder")).error.msg).toContain('write "Bash(git push *)"');
});
