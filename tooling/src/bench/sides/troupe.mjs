import assert from "node:assert/strict";
import { channel, instantPersona, openWorkspace, persona } from "../../rig/rig.mjs";
import { lastingFolder } from "../harness/folders.mjs";
import { messagesOf1Kb } from "../harness/words.mjs";

/** `run` is the turn of an instant persona, and `model` the variables that lead to a scripted server. */
async function withTeam(files, /** @type {any} */ { run, model }, use) {
  const folder = lastingFolder(files);
  const runtimes = run ? [{ name: "instant", run }] : [];
  const env = { ...process.env, ...model };
  const workspace = await openWorkspace({ cwd: folder.path, env, host: "in-process", runtimes });
  try {
    return await use(workspace);
  } finally {
    await workspace.close();
  }
}

/**
 * When each message reached the persona that it was for. The asker writes again in one thread, or
 * with `fresh` opens a new thread, and so a new session, for each question.
 */
export function hops(amount, { fresh = false } = {}) {
  const bodies = messagesOf1Kb(amount + 2);
  const arrivals = [];
  function run(turn) {
    const [message] = turn.messages;
    assert.equal(message.body, bodies[arrivals.length]);
    const body = bodies[arrivals.push(performance.now())];
    if (turn.persona === "answerer" || arrivals.length > amount) return turn.reply({ body });
    if (fresh || arrivals.length === 1) return turn.send({ to: "answerer", body });
    return turn.reply({ thread: message.thread_id, body });
  }
  const files = {
    "nxs.yaml": `max_turns: ${amount}\n`,
    ...instantPersona("asker"),
    ...instantPersona("answerer"),
  };
  return withTeam(files, { run }, async (workspace) => {
    await converse(workspace, bodies);
    return arrivals;
  });
}

/** Like `hops`, in one thread and on the built-in runtime. The scripted server records the times. */
export function modelHops(model, bodies) {
  const files = {
    "nxs.yaml": `max_turns: ${bodies.length}\n`,
    ...persona("asker"),
    ...persona("answerer"),
  };
  return withTeam(files, { model }, (workspace) => converse(workspace, bodies));
}

/** Sends the first message, waits for the last, and checks that each is stored once. */
async function converse(workspace, bodies) {
  const { thread_id } = await workspace.send({ to: "asker", body: bodies[0] });
  assert.equal((await workspace.wait({ thread: thread_id })).answer, bodies.at(-1));
  const stored = [];
  for (const thread of (await workspace.threads({ limit: bodies.length })).threads) {
    stored.push(...(await workspace.thread(thread.thread_id)).messages);
  }
  assert.deepEqual(stored.map(({ body }) => body).sort(), bodies.toSorted());
}

/** The milliseconds of each round, from the request to the joined answers. With `model`, on the built-in runtime. */
export function rounds(members, amount, model) {
  const [request, ...answers] = messagesOf1Kb(members + 1);
  const answerOf = new Map(answers.map((answer, index) => [`member-${index}`, answer]));
  const names = [...answerOf.keys()];
  const files = Object.assign(
    { "nxs.yaml": `max_sessions: ${members}\n` },
    channel("all", `members: [${names}]`),
    ...names.map((name) => (model ? persona(name) : instantPersona(name))),
  );
  const run = (turn) => turn.reply({ body: answerOf.get(turn.persona) });
  return withTeam(files, model ? { model } : { run }, async (workspace) => {
    const times = [];
    for (let round = 0; round < amount; round++) {
      const start = performance.now();
      const { thread_id } = await workspace.send({ to: "all", body: request });
      const { answer: joined } = await workspace.wait({ thread: thread_id });
      times.push(performance.now() - start);
      assert(answers.every((answer) => joined.includes(answer)));
    }
    return times;
  });
}
