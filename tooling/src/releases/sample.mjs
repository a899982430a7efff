import { execFileSync } from "node:child_process";
import {
  apiError,
  bash,
  channel,
  persona,
  personaOf,
  reply,
  startRig,
  until,
} from "../rig/rig.mjs";

const GUARD = "{kind: guidance_acknowledged, subject: review.release.notes}";

const PIXEL =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

const FILES = {
  "pixel.png": Buffer.from(PIXEL, "base64"),
  ...persona("coder"),
  ...persona("pusher", "nxs: {guards: [{kind: approval, before: ['Bash(echo push)']}]}"),
  ...channel(
    "change",
    `working_tree: worktree
steps:
  - { id: build, target: coder, next: test }
  - { id: test, run: test -e NOTES.md, next: land }
  - { id: land, land: merge }`,
  ),
  ...persona("writer", `nxs: {guards: [${GUARD}]}`),
  ...persona("doubter"),
  ...persona("fragile"),
  ...persona("slow"),
  ...persona("builder", "nxs: {working_tree: exclusive}"),
  ...channel("panel", "members: [writer, slow]"),
  "gateway.yaml": `
skills:
  review.release.notes: {verb: review, lifecycle: stable, body: Name every change.}
workflows:
  notes:
    initialState: drafting
    states:
      drafting:
        transitions:
          draft:
            target: approving
            actor: deterministic
            executor: {kind: persona, to: writer, message: Draft the notes.}
            output: {notes: $.output.answer}
      approving:
        transitions:
          approve: {target: done, actor: human}
      done: {terminal: true}
`,
};

function model(request) {
  const name = personaOf(request);
  if (name === "writer") return reply("Two fixes, for naïve readers.");
  if (name === "coder") return request.step === 0 ? bash("echo Notes > NOTES.md") : reply("Added.");
  if (name === "pusher") return bash("echo push");
  if (name === "doubter") return reply("Which branch?", "--escalate");
  return name === "fragile" ? apiError(404, { message: "No such model." }) : new Promise(() => {});
}

/** A workspace with something of everything in it, made through the built commands. */
export async function startSample() {
  const rig = await startRig(FILES, model);
  try {
    await fill(rig);
    return rig;
  } catch (error) {
    await rig.close();
    throw error;
  }
}

async function fill({ must, server, root, env }) {
  const commit = "git -c user.name=dev -c user.email=dev@example.com commit -qm Start";
  execFileSync("sh", ["-ec", `git init -qb main; git add -A; ${commit}`], { cwd: root, env });
  const landed = await must("nxf", "create", "--title", "Add a file", "--dod", "It is there.");
  await must("nxf", "note", "add", landed.id, "Keep it short.", "--idempotency-key", "note-1");
  await must("nxf", "run", "--to", "change", "--wait");

  const send = async (to, ...rest) => (await must("nxc", "send", "--to", to, ...rest)).thread_id;
  const item = await must("nxf", "create", "--title", "Write the notes");
  await must("nxf", "create", "--title", "Publish", "--depends-on", item.id);
  await must("nxf", "close", (await must("nxf", "create", "--title", "Pick a name")).id);
  await must("nxm", "remember", "Releases go out on Tuesdays.", "--key", "release-day");
  await must("nxm", "remember", "This will be forgotten.", "--key", "passing");
  await must("nxm", "forget", "passing");

  await send("writer", "What has changed?", "--ref", `nxf_ids=${item.id}`, "--wait");
  await send("doubter", "Merge it.", "--attach", "pixel.png", "--ref", "ticket=7", "--wait");
  await send("pusher", "Push it.", "--wait");
  await send("fragile", "Try this.", "--wait");
  await must("nxc", "withdraw", "--thread", await send("slow", "Never mind."));
  const { workflow, result } = await must("nxs", "workflow", "start", "notes");
  if (result.executing) await must("nxc", "wait", "--thread", result.executing.thread);
  await must("nxs", "workflow", "get", workflow.id);

  await send("builder", "Build first.");
  await send("builder", "Build second.");
  const round = await send("panel", "Is it ready?");
  await until("the round is half answered", async () => {
    const { operations } = await must("nxc", "status", "--thread", round);
    const asked = server.requests.some((request) => personaOf(request) === "builder");
    return asked && operations[0].threads.some(({ activity }) => activity.kind === "done");
  });
  await must("nxc", "steer", "--thread", round, "Be brief.");
}
