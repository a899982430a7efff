import assert from "node:assert/strict";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { channel, persona, reply, startRig } from "../../rig.mjs";
import { measure, timed } from "../measure.mjs";
import { bareNode, besideBareNode, nxc } from "../programs.mjs";
import { seededWords } from "../words.mjs";

const MESSAGES = 100_000;
const MEMBERS = Array.from({ length: 9 }, (_, index) => `member-${index}`);
/** A round stores a request and an answer for itself, and the same for each member. */
const ROUNDS = MESSAGES / (2 + 2 * MEMBERS.length);
const AT_ONCE = 20;

/** No host is running, so each `nxc reply` also starts one. */
export default async function commands() {
  const files = Object.assign(
    { "nxs.yaml": "max_sessions: 200\n" },
    persona("reader"),
    channel("all", `members: [${MEMBERS}]`),
    ...MEMBERS.map((name) => persona(name, "nxs: { runtime: app__instant }")),
  );
  const rig = await startRig(files, () => reply("Done."));
  try {
    await fill(rig);
    const { thread_id } = await rig.must("nxc", "send", "--to", "reader", "Hello.", "--wait");
    await rig.endHosts("SIGTERM");
    const times = await measure(15, {
      bare: bareNode(rig),
      status: timed(() => nxc(rig, "status")),
      reply: timed(
        () => nxc(rig, "reply", "--thread", thread_id, "Once more."),
        async () => {
          assert.equal((await rig.must("nxc", "wait", "--thread", thread_id)).answer, "Done.");
          await rig.endHosts("SIGTERM");
        },
      ),
    });
    return ["status", "reply"].map((name) => ({
      work: `\`nxc ${name}\`, 100,000 messages stored`,
      value: times[name],
      beside: besideBareNode(times.bare),
      limit: { times: 5 },
    }));
  } finally {
    await rig.close();
  }
}

/** Through the engine, so that the threads, sessions, events and transcripts are there too. */
async function fill(rig) {
  const word = seededWords();
  const body = () => Array.from({ length: 40 }, word).join(" ");
  const runtimes = [{ name: "instant", run: (turn) => turn.reply({ body: body() }) }];
  const workspace = await rig.open({ host: "in-process", runtimes });
  async function round() {
    const { thread_id } = await workspace.send({ to: "all", body: body() });
    await workspace.wait({ thread: thread_id });
  }
  try {
    for (let done = 0; done < ROUNDS; done += AT_ONCE) {
      await Promise.all(Array.from({ length: AT_ONCE }, round));
    }
  } finally {
    await workspace.close();
  }
  const db = new Sqlite(join(rig.root, ".nxs/workspace.db"));
  const stored = db.prepare("SELECT count(*) FROM messages").pluck().get();
  db.close();
  assert.equal(stored, MESSAGES);
}
