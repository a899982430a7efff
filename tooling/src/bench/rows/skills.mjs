import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { reply, startRig } from "../../rig/rig.mjs";
import { measure, timed } from "../harness/measure.mjs";
import { installCommand, VERSIONS } from "../harness/peers.mjs";
import { bareNode, besideBareNode, node, nxc } from "../harness/programs.mjs";

const BODY = "Read the request, do what it asks, and report what you found.\n".repeat(80);
/** Each program has its own copy of the skills, in a folder that it searches by default. */
const FOLDERS = { nxc: ".nxs-personas", openskills: ".claude/skills", skills: ".agents/skills" };

/**
 * With 1,000 skills, `send` may take 8 times as long as starting bare Node. Growth must be linear at most: 10,000
 * skills may add ten times the time that 1,000 add.
 */
export default async function skills() {
  const [one, some, many] = await sendTimes([1, 1000, 10_000]);
  const beside = besideBareNode(one.bare);
  const tenfold = one.send + 10 * (some.send - one.send);
  return [
    ...(await listing(1000, 7)),
    ...(await listing(10_000, 5)),
    { work: "`nxc send`, 1 skill", value: one.send, beside },
    { work: "`nxc send`, 1,000 skills", value: some.send, beside, limit: { times: 8 } },
    { work: "`nxc send`, 10,000 skills", value: many.send, beside, limit: { under: tenfold } },
  ];
}

const start = (folder, amount) => startRig(skillsIn(folder, amount), () => reply("Done."));

async function sendTimes(amounts) {
  const rigs = [];
  const send = (rig) =>
    timed(
      () => nxc(rig, "send", "--to", "skill-0", "Hello.", "--json"),
      async (receipt) => {
        await nxc(rig, "wait", "--thread", JSON.parse(receipt).thread_id);
        await rig.endHosts("SIGTERM");
      },
    );
  try {
    for (const amount of amounts) rigs.push(await start(FOLDERS.nxc, amount));
    const times = await measure(7, { bare: bareNode(rigs[0]), ...rigs.map(send) });
    return amounts.map((_, index) => ({ bare: times.bare, send: times[index] }));
  } finally {
    for (const rig of rigs) await rig.close();
  }
}

async function listing(amount, rounds) {
  const ours = await start(FOLDERS.nxc, amount);
  const rigs = {
    openskills: await start(FOLDERS.openskills, amount),
    skills: await start(FOLDERS.skills, amount),
  };
  const listsAll = (out) => assert.equal(new Set(out.match(/skill-\d+/g)).size, amount);
  const list = timed(() => nxc(ours, "list"), listsAll);
  const listBy = (name) => {
    const script = installCommand(name);
    return timed(() => node(rigs[name], script, "list"), listsAll);
  };
  try {
    const times = await measure(rounds, {
      first() {
        rmSync(join(ours.root, ".nxs"), { recursive: true, force: true });
        return list();
      },
      list,
      openskills: listBy("openskills"),
      skills: listBy("skills"),
    });
    const work = `\`nxc list\`, ${amount.toLocaleString("en-US")} skills`;
    const peer = (name) => ({ name: `\`${name} list\` ${VERSIONS[name]}`, value: times[name] });
    const cached = { work, value: times.list, limit: { times: 1 } };
    return [
      { ...cached, beside: peer("openskills") },
      { ...cached, beside: peer("skills") },
      {
        ...cached,
        work: "the same with nothing cached",
        value: times.first,
        beside: peer("openskills"),
      },
    ];
  } finally {
    for (const rig of [ours, ...Object.values(rigs)]) await rig.close();
  }
}

/** Skills of 5 KB, no two alike. */
function skillsIn(folder, amount) {
  const files = Array.from({ length: amount }, (_, index) => {
    const fields = `name: skill-${index}\ndescription: Answers questions on topic ${index}.\nallowed-tools: Read`;
    return [`${folder}/skill-${index}/SKILL.md`, `---\n${fields}\n---\n${BODY}`];
  });
  return Object.fromEntries(files);
}
