import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { installClaudeAgentSdk } from "../../checkout/on-demand.mjs";
import { callTool, channel, persona, reply, say, startRig, until } from "../../rig/rig.mjs";
import { measure } from "../harness/measure.mjs";
import { node, nxc } from "../harness/programs.mjs";

const NOTES = { "notes.txt": "A line of the notes that every session reads.\n".repeat(500) };
const SESSION = join(import.meta.dirname, "../sides/claude-session.mjs");

/** On both sides every session has read a file of 23 KB, and is waiting for the model. */
export default async function memory() {
  const sdk = installClaudeAgentSdk();
  const sizes = await measure(3, {
    hundred: () => hostWith(100),
    thousand: () => hostWith(1000),
    // Only the session's own process is counted, and not the program that drives it.
    peer: () =>
      whileWaiting({}, 1, say("Done."), {
        start: (rig) => node(rig, SESSION, sdk),
        counts: ({ command }) => command.includes(sdk) && !command.includes(SESSION),
      }),
  });
  const beside = { name: "one Claude Agent SDK session", value: sizes.peer };
  const figure = (sessions, value, under) => {
    const work = `the host's memory, with ${sessions} sessions at once`;
    return { work, value, unit: "MB", beside, limit: { under } };
  };
  return [figure("100", sizes.hundred, 300), figure("1,000", sizes.thousand, 500)];
}

function hostWith(sessions) {
  const members = Array.from({ length: sessions }, (_, index) => `member-${index}`);
  const team = Object.assign(
    { "nxs.yaml": `max_sessions: ${sessions}\nbudget: none\n` },
    channel("all", `members: [${members}]`),
    ...members.map((name) => persona(name, "allowed-tools: Bash Read Write Edit Glob Grep")),
  );
  return whileWaiting(team, sessions, reply("Done."), {
    start: (rig) => nxc(rig, "send", "--to", "all", "Go.", "--wait"),
    counts: ({ kind }) => kind === "host",
  });
}

/** The resident megabytes of the process that `counts` picks, once all sessions wait for the model. */
async function whileWaiting(files, sessions, answer, { start, counts }) {
  const waiting = [];
  const rig = await startRig({ ...files, ...NOTES }, ({ step, lastText }) => {
    if (step === 0) return callTool("Read", { file_path: join(rig.root, "notes.txt") });
    assert.match(lastText, /every session reads/);
    return new Promise((resolve) => waiting.push(resolve));
  });
  try {
    const output = start(rig);
    await Promise.race([output, until("all sessions wait", () => waiting.length === sessions)]);
    const pid = String(rig.processes().find(counts)?.pid);
    const kibibytes = Number(execFileSync("ps", ["-o", "rss=", "-p", pid]));
    for (const resolve of waiting) resolve(answer);
    assert.equal((await output).match(/Done\./g)?.length, sessions);
    return (kibibytes * 1024) / 1e6;
  } finally {
    await rig.close();
  }
}
