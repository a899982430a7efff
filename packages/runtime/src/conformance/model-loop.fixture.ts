import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { callTool, say } from "@troupe/testing";
import { expect, it } from "vitest";
import { bash, sessionOn } from "./session.fixture.js";

const extra = (name, call) => ({
  name,
  description: "A tool.",
  inputSchema: { type: "object" },
  call,
});
const echo = (name) =>
  extra(name, async (input) => ({ text: JSON.stringify(input), isError: false }));

/** The further guarantees of a runtime that takes part in the model's loop. */
export function enforcesDeclarations(create) {
  it("runs what the rules admit, and refuses even a harmless command that they do not", async () => {
    const access = { rules: ["Bash(touch *)"] };
    const script = [[bash("touch a"), bash("ls")], say("Done.")];
    const session = await sessionOn(create, script, { access });
    await session.run();
    expect(session.server.requests[0].tools).toEqual(["Bash", "BashOutput"]);
    expect(session.has("a")).toBe(true);
    expect(session.results().map(({ isError }) => isError)).toEqual([false, true]);
    expect(session.server.requests[1].lastText).toContain("no rule admits `ls`");
  });

  it("keeps the file tools and the searches within their rules", async () => {
    const script = [];
    const session = await sessionOn(create, script, {
      files: { "docs/a.txt": "open text", "b.txt": "closed text", ".nxs/c.txt": "closed text" },
      access: { rules: ["Read(docs/**)", "Grep", "Write(docs/**)"] },
    });
    const at = (name) => ({ file_path: join(session.root, name) });
    symlinkSync("../b.txt", join(session.root, "docs/link.txt"));
    script.push(
      ["docs/a.txt", "b.txt", "docs/link.txt", ".nxs/c.txt"].map((name) =>
        callTool("Read", at(name)),
      ),
      ["docs/new.txt", "new.txt"].map((name) => callTool("Write", { ...at(name), content: "x" })),
      callTool("Grep", { pattern: "text", path: ".nxs" }),
      say("Done."),
    );
    await session.run();
    const sent = JSON.stringify(session.server.requests.at(-1).body);
    expect(sent).toContain("open text");
    expect(sent).not.toContain("closed text");
    expect([session.has("docs/new.txt"), session.has("new.txt")]).toEqual([true, false]);
    expect(session.results()).toHaveLength(7);
  });

  it.each([[["Read(.env)", "Bash(touch *)", "Edit(*.lock)"]], [undefined]])(
    "holds even bypassPermissions to the deny rules %j",
    async (deny) => {
      const script = [];
      const session = await sessionOn(create, script, {
        files: { "app/.env": "closed text", "a.txt": "open text" },
        access: { mode: "bypassPermissions", deny },
      });
      const at = (name) => ({ file_path: join(session.root, name) });
      symlinkSync("app/.env", join(session.root, "link.txt"));
      script.push(
        callTool("Read", at("app/.env")),
        callTool("Read", at("link.txt")),
        callTool("Grep", { pattern: "text" }),
        callTool("Edit", { ...at("app/.env"), old_string: "closed", new_string: "x" }),
        callTool("Edit", { ...at("app/.env"), old_string: "absent", new_string: "x" }),
        callTool("Write", { ...at("a.lock"), content: "x" }),
        bash("env A=1 touch b"),
        say("Done."),
      );
      await session.run();
      const told = session.server.requests.slice(1).map(({ lastText }) => lastText);
      expect(told.map((text) => /deny rule (\w+\(.*?\))/.exec(text)?.[1])).toEqual(
        deny ? [...Array(5).fill(deny[0]), deny[2], deny[1]] : Array(7).fill(undefined),
      );
      expect(told[2]).toContain("open text");
      expect(told.join().includes("closed text")).toBe(!deny);
      expect(session.read("app/.env")).toBe(deny ? "closed text" : "x text");
      expect([session.has("a.lock"), session.has("b")]).toEqual([!deny, !deny]);
    },
  );

  it("offers no tool that is denied", async () => {
    const names = ["mcp__a__one", "mcp__a__two", "app__pay"];
    const deny = ["mcp__a__two", "app__*", "Write"];
    const access = { rules: ["Write", "mcp__a", "app__pay"], deny };
    const script = [names.map((name) => callTool(name, {})), say("Done.")];
    const session = await sessionOn(create, script, { access });
    await session.run({ tools: names.map(echo) });
    expect(session.server.requests[0].tools).toEqual(["Bash", "mcp__a__one"]);
    expect(session.results().filter(({ isError }) => !isError)).toHaveLength(1);
  });

  const notices = ({ transcript }) =>
    transcript.filter(({ kind, text }) => kind === "input" && text.includes("same call"));

  it("tells a session of the fifth equal call, and is stuck at the tenth", async () => {
    const session = await sessionOn(create, ({ step }) =>
      callTool("Bash", { command: "echo same", description: `Try ${step}` }),
    );
    expect(await session.run()).toEqual({
      kind: "stuck",
      reason: expect.stringMatching(/same call 10 times.*echo same/),
    });
    const { requests } = session.server;
    expect(requests).toHaveLength(10);
    expect(requests.findIndex(({ body }) => JSON.stringify(body).includes("same call"))).toBe(5);
    expect(notices(session)).toHaveLength(1);
  });

  it("counts a file tool's calls too", async () => {
    const session = await sessionOn(create, () =>
      callTool("Read", { file_path: join(session.root, "missing.txt") }),
    );
    expect(await session.run()).toMatchObject({ kind: "stuck" });
    expect(session.server.requests).toHaveLength(10);
  });

  it("counts on in the next host, and anew after a message", async () => {
    const session = await sessionOn(create, () => bash("echo same"));
    const { requests } = session.server;
    await session.run({ mayRequest: () => session.results().length < 7 });
    expect(await session.run()).toMatchObject({ kind: "stuck" });
    expect(await session.run()).toMatchObject({ kind: "stuck" });
    expect([requests.length, notices(session).length]).toEqual([10, 1]);
    session.transcript.push({ kind: "input", text: "Try again." });
    await session.run();
    expect([requests.length, notices(session).length]).toEqual([20, 2]);
  });

  it("leaves alone a call whose result changes", async () => {
    const script = [...Array.from({ length: 11 }, () => bash("echo >> n; wc -l n")), say("Done.")];
    const session = await sessionOn(create, script);
    expect(await session.run()).toEqual({ kind: "ended" });
    expect([session.results().length, notices(session).length]).toEqual([11, 0]);
  });

  it("stores a response before it asks about its calls, and gives a held call the guard's text", async () => {
    const session = await sessionOn(create, [[bash("touch a"), bash("touch b")], say("Done.")]);
    const stored = [];
    const hold = () => {
      stored.push(session.transcript.map(({ kind }) => kind).join(" "));
      return { text: "Read the rule.", isError: true };
    };
    await session.run({ hold });
    expect(stored).toEqual(["input response", "input response result"]);
    expect([session.has("a"), session.has("b")]).toEqual([false, false]);
    expect(session.server.requests[1].lastText.match(/Read the rule/g)).toHaveLength(2);
  });

  it("runs no call on which the guards could not decide", async () => {
    const script = [];
    const session = await sessionOn(create, script, { files: { "a.txt": "closed text" } });
    script.push(
      [callTool("Read", { file_path: join(session.root, "a.txt") }), bash("touch b")],
      say("Done."),
    );
    const hold = () => {
      throw new Error("The database is locked");
    };
    await session.run({ hold }).catch(() => {});
    expect(session.has("b")).toBe(false);
    expect(JSON.stringify([session.server.requests, session.transcript])).not.toContain(
      "closed text",
    );
  });

  it("offers further tools only as far as they are named", async () => {
    const names = ["mcp__a__one", "mcp__a__two", "mcp__b__one", "mcp__b__two"];
    const script = [names.map((name) => callTool(name, { n: name })), say("Done.")];
    const access = { rules: ["mcp__a__*", "mcp__b__one"] };
    const session = await sessionOn(create, script, { access });
    await session.run({ tools: names.map(echo) });
    expect(session.server.requests[0].tools).toEqual(["Bash", ...names.slice(0, 3)]);
    const passed = session.results().filter(({ isError }) => !isError);
    expect(passed.map(({ text }) => JSON.parse(text).n)).toEqual(names.slice(0, 3));
  });

  it("turns a tool's fault into an error, and cuts its output", async () => {
    const tools = [
      extra("mcp__a__fail", () => Promise.reject(new Error("out of paper"))),
      extra("mcp__a__flood", async () => ({ text: "word ".repeat(20_000), isError: false })),
    ];
    const script = [tools.map(({ name }) => callTool(name, {})), say("Done.")];
    const session = await sessionOn(create, script, { access: { rules: ["mcp__a"] } });
    await session.run({ tools });
    expect(session.server.requests[1].lastText).toMatch(
      /out of paper.*70,000 characters left out/s,
    );
  });

  it("runs nothing after the reply", async () => {
    const session = await sessionOn(create, [[bash("touch replied"), bash("touch late")]]);
    await session.run();
    expect(session.has("late")).toBe(false);
  });

  it("records each request's usage, and asks leave before the next", async () => {
    const usage = {
      input_tokens: 11,
      output_tokens: 22,
      cache_creation_input_tokens: 33,
      cache_read_input_tokens: 44,
    };
    const session = await sessionOn(create, () => ({ content: bash("true"), usage }));
    const responses = () => session.transcript.filter(({ kind }) => kind === "response");
    expect(await session.run({ mayRequest: () => responses().length < 2 })).toEqual({
      kind: "ended",
    });
    expect(session.server.requests).toHaveLength(2);
    expect(responses().map((response) => response.usage)).toEqual([usage, usage]);
  });

  it("is stuck when the model declines", async () => {
    const session = await sessionOn(create, () => ({
      content: say("No."),
      stop_reason: "refusal",
    }));
    expect(await session.run()).toMatchObject({ kind: "stuck" });
  });
}
