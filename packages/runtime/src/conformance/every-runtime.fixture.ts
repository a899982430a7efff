import { rmSync } from "node:fs";
import { join } from "node:path";
import { isRunning } from "@troupe/testing/fixtures";
import { expect, it } from "vitest";

/** What the engine relies on, whatever runs the persona. */
export function behavesAsARuntime(startAgent) {
  it("hands over the prompt, the obligation and the message", async () => {
    const agent = await startAgent();
    expect(await agent.run()).toEqual({ kind: "ended" });
    for (const part of ["You are the coder.", "Answer thread t_1.", "Do the task."]) {
      expect(agent.seen()).toContain(part);
    }
  });

  it("works in the workspace with the session's token and no key, and records the output", async () => {
    const agent = await startAgent();
    agent.next("env > env.txt; echo made-$((6 * 7))");
    await agent.run();
    expect(agent.read("env.txt")).toContain(`NXC_SESSION=${agent.turn.shellEnv().NXC_SESSION}`);
    expect(agent.read("env.txt")).not.toMatch(/ANTHROPIC|scripted-server-key/);
    expect(JSON.stringify(agent.transcript)).toContain("made-42");
  });

  it("ends the turn at the reply, and shows the next turn the conversation so far", async () => {
    const agent = await startAgent();
    agent.next("echo made-$((6 * 7)); touch replied");
    expect(await agent.run()).toEqual({ kind: "ended" });
    expect(agent.seen()).not.toContain("made-42");

    rmSync(join(agent.root, "replied"));
    agent.transcript.push({ kind: "input", text: "One more thing." });
    await agent.run();
    expect(agent.seen()).toMatch(/Do the task\..*made-42.*One more thing\./s);
    expect(agent.seen().split("Do the task.")).toHaveLength(2);
  });

  it.each([
    ["has replied", { hasReplied: () => true }],
    ["may make no request", { mayRequest: () => false }],
    ["was stopped", { signal: AbortSignal.abort() }],
  ])("starts nothing for a session that %s", async (_, changes) => {
    const agent = await startAgent();
    expect(await agent.run(changes)).toEqual({ kind: "ended" });
    expect([agent.seen(), agent.groups.started]).toEqual(["", []]);
  });

  it("does not repeat a turn that was over but for its record", async () => {
    const agent = await startAgent();
    await agent.run();
    agent.next("touch again");
    expect(await agent.run()).toEqual({ kind: "ended" });
    expect(agent.has("again")).toBe(false);
  });

  it("leaves no process behind, and reports each group's start and end", async () => {
    const agent = await startAgent();
    agent.next("sleep 600 & echo $! > pid");
    await agent.run();
    expect(isRunning(agent.read("pid"))).toBe(false);
    expect(agent.groups.started).not.toEqual([]);
    expect(new Set(agent.groups.ended)).toEqual(new Set(agent.groups.started));
  });

  it("stops at the signal, and goes on later without running anything again", async () => {
    const agent = await startAgent();
    agent.next("echo once >> runs; sleep 600 & echo $! > draft; mv draft pid; wait");
    const running = agent.run();
    await expect.poll(() => agent.has("pid")).toBe(true);
    agent.stop.abort();
    expect(await running).toEqual({ kind: "ended" });
    const pids = [agent.read("pid"), ...agent.groups.started.map(({ pid }) => pid)];
    expect(pids.filter(isRunning)).toEqual([]);

    agent.next("true");
    await agent.run({ signal: new AbortController().signal });
    expect(agent.seen()).toMatch(/Do the task\..*session was (stopped|interrupted)/s);
    expect(agent.read("runs")).toBe("once\n");
  });

  it("is interrupted by a failure, with the remedy, and loses no message to it", async () => {
    const agent = await startAgent();
    const mend = agent.breakDown();
    const outcome = await agent.run();
    expect(outcome).toMatchObject({
      kind: "interrupted",
      msg: expect.stringContaining("nxc resume"),
    });
    mend();
    expect(await agent.run()).toEqual({ kind: "ended" });
    expect(agent.seen()).toContain("Do the task.");
  });
}
