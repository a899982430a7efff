import { bash, channel, persona, personaOf, reply, say } from "../rig/rig.mjs";

export const FILES = {
  ...persona("lead"),
  ...persona("worker"),
  ...persona("checker"),
  ...persona("builder", "nxs: {working_tree: exclusive}"),
  ...channel("panel", "members: [worker, checker, lead]\ntimeout: 1h"),
  ...channel(
    "line",
    `members: [builder, checker]
flow: sequential
preconditions: [{name: ready, run: 'tail -f "$PWD/calls.log" >/dev/null & sleep 0.1'}]`,
  ),
  "calls.log": "",
};

export const TARGETS = ["lead", "worker", "builder", "panel", "line"];

/**
 * A model that always gets to an answer, whichever of its calls are cut off. Every shell call writes a
 * number of its own to `calls.log`, and every message holds a mark that no other has.
 */
export function busyModel() {
  let count = 0;
  const logged = (line) => bash(`echo ${++count} >> calls.log; ${line}`);
  const mark = () => `[model ${++count}]`;
  return (request) => {
    const { step, body } = request;
    if (step === 0 && personaOf(request) === "lead") {
      return logged(`nxc send --json --to worker '${mark()}'`);
    }
    if (step === 0) return logged('tail -f "$PWD/calls.log" >/dev/null & sleep 0.3');
    // A reminder shows that the lead has no commission left to wait for. If kills then cut its reply off, it must reply
    // again.
    const wasReminded = JSON.stringify(body.messages).includes("has no reply");
    const mayBeWaiting = !wasReminded && body.messages.at(-1).content.at(-1).type === "tool_result";
    if (personaOf(request) === "lead" && mayBeWaiting) return say("Waiting.");
    // The host carries out a plain reply itself. A reply inside a longer shell line runs as a process of its own.
    return count % 4 === 0 ? logged(`nxc reply --json '${mark()}'`) : reply(mark());
  };
}
