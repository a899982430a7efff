import { gate } from "@troupe/testing/fixtures";
import { expect, test } from "vitest";
import { channel, persona, startTeam } from "../chat/team.fixture.js";
import { refusal, workspaceWith } from "../edits/workspace.fixture.js";

const TEAM = {
  ...persona("lead", "nxs: {stge: senior}"),
  ...persona("pm", "nxs: {addressable: {humans: true}}"),
  ...persona("expert", "nxs: {addressable: {personas: [lead]}}"),
  ...persona("critic", "nxs: {addressable: none}"),
  ...channel("review", "members: [critic]"),
  ...channel("planning", "members: [lead, pm]"),
  ...channel("launch", "members: [marketer]"),
};

/** The team as a person finds it, and as the lead's session does in the middle of its turn. */
async function bothReaders() {
  const person = await startTeam({ lead: [gate()] }, TEAM);
  const root = await person.start("lead");
  await expect.poll(() => person.requestsOf("lead")).toHaveLength(1);
  return { person, session: await person.as(root, "lead") };
}

function offered({ personas, channels, declarations }) {
  return {
    direct: personas.filter(({ direct }) => direct).map(({ handle }) => handle),
    channels: channels.map(({ name }) => name),
    unusable: declarations.unusable,
  };
}

test("the list follows its reader, and only a person hears of a channel that cannot run", async () => {
  const { person, session } = await bothReaders();
  expect(offered(await person.list())).toEqual({
    direct: ["lead", "pm"],
    channels: ["planning", "review"],
    unusable: ["launch"],
  });
  expect(offered(await session.list())).toEqual({
    direct: ["expert", "lead"],
    channels: ["review"],
    unusable: [],
  });
});

test("a person is shown the declarations' problems, and a session never is", async () => {
  const { person, session } = await bothReaders();
  const codes = (await person.prime()).diagnostics.map(({ code }) => code);
  expect(codes).toEqual(expect.arrayContaining(["unknown_key", "unknown_member"]));

  const own = await session.prime();
  expect(own).toEqual(await person.prime({ persona: "lead" }));
  expect(own.diagnostics).toEqual([]);
  const [{ system }] = person.requestsOf("lead");
  expect(system).toContain(own.text);
  expect(system).not.toMatch(/stge|marketer|launch/);
  expect(await refusal(session.check())).toBe("people_only");
  expect(await refusal(session.migratePersonas())).toBe("people_only");
});

test("a broken folder stops a person's list and send, and nothing of a running session", async () => {
  const { person, session } = await bothReaders();
  const before = await session.list();
  person.write({ ".nxs-personas/pm/SKILL.md": "No frontmatter." });
  expect(await refusal(person.list())).toBe("invalid_declarations");
  expect(await refusal(person.send({ to: "lead", body: "More." }))).toBe("invalid_declarations");
  expect((await person.prime()).diagnostics).toContainEqual(
    expect.objectContaining({ code: "no_frontmatter" }),
  );
  expect((await person.status()).operations).toHaveLength(1);
  expect(await session.list()).toEqual(before);
  expect(await refusal(session.reply({ body: "Done." }))).toBe("accepted");
});

test("the list passes a skill's own fields through, and no other skill folder is read", async () => {
  const fields = "license: MIT\ncompatibility: git\nmetadata: {v: 2}\nnxs: {requires: [mail]}";
  const { list, path } = await workspaceWith({
    ...persona("writer", fields),
    ".claude/skills/other/SKILL.md": "---\nname: other\n---\n",
  });
  expect((await list()).personas).toEqual([
    expect.objectContaining({
      requires: ["mail"],
      declaration: {
        file: path(".nxs-personas/writer/SKILL.md"),
        folder: path(".nxs-personas/writer"),
        form: "skill",
        license: "MIT",
        compatibility: "git",
        metadata: { v: 2 },
      },
    }),
  ]);
});

test("with nothing declared, a person is told where a persona goes", async () => {
  const { prime, path } = await workspaceWith();
  expect((await prime()).text).toContain(`${path(".nxs-personas")}/<name>/SKILL.md`);
});
