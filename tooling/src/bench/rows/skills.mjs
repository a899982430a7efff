import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { reply, startRig } from "../../rig.mjs";
import { measure, timed } from "../measure.mjs";
import { installCommand, VERSIONS } from "../peers.mjs";
import { bareNode, besideBareNode, node, nxc } from "../programs.mjs";

const BODY = "Read the request, do what it asks, and report what you found.\n".repeat(80);
/** Each program has its own copy of the skills, in a folder that it searches by default. */
const FOLDERS = { nxc: ".nxs-personas", openskills: ".claude/skills", skills: ".agents/skills" };

export default async function skills() {
  return [...(await withSkills(1000, 7, 8)), ...(await withSkills(10_000, 3, 40))];
}

async function withSkills(amount, rounds, sendLimit) {
  const start = (folder) => startRig(skillsIn(folder, amount), () => reply("Done."));
  const ours = await start(FOLDERS.nxc);
  const rigs = { openskills: await start(FOLDERS.openskills), skills: await start(FOLDERS.skills) };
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
      bare: bareNode(ours),
      send: timed(
        () => nxc(ours, "send", "--to", "skill-0", "Hello.", "--json"),
        async (receipt) => {
          await nxc(ours, "wait", "--thread", JSON.parse(receipt).thread_id);
          await ours.endHosts("SIGTERM");
        },
      ),
    });
    const size = `${amount.toLocaleString("en-US")} skills`;
    const peer = (name) => ({ name: `\`${name} list\` ${VERSIONS[name]}`, value: times[name] });
    const listing = { work: `\`nxc list\`, ${size}`, value: times.list, limit: { times: 1 } };
    return [
      { ...listing, beside: peer("openskills") },
      { ...listing, beside: peer("skills") },
      { work: "the same with nothing cached", value: times.first, beside: peer("openskills") },
      {
        work: `\`nxc send\`, ${size}`,
        value: times.send,
        beside: besideBareNode(times.bare),
        limit: { times: sendLimit },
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
