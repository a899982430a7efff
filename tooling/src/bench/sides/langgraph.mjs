import assert from "node:assert/strict";
import { setMaxListeners } from "node:events";
import { createRequire } from "node:module";
import { join } from "node:path";
import Anthropic from "@anthropic-ai/sdk";
import Sqlite from "better-sqlite3";
import { lastingFolder } from "../harness/folders.mjs";
import { messagesOf1Kb } from "../harness/words.mjs";

// All nodes of a round listen to the same signal, and Node would warn about so many listeners.
setMaxListeners(0);

const peer = createRequire(import.meta.url);
const { Annotation, DeltaChannel, END, Send, START, StateGraph } = peer("@langchain/langgraph");
const { SqliteSaver } = peer("@langchain/langgraph-checkpoint-sqlite");

/** Plain strings in a `DeltaChannel` are LangGraph's cheapest way to keep a conversation. */
function newGraph() {
  // By default it stores the whole conversation every 100 steps.
  const messages = new DeltaChannel((all, writes) => all.concat(...writes), {
    snapshotFrequency: 5000,
  });
  return new StateGraph(Annotation.Root({ messages }));
}

/** With `sync`, as in Troupe, a step is on disk before the next one starts. */
async function withGraph(graph, use) {
  const folder = lastingFolder();
  const db = new Sqlite(join(folder.path, "checkpoints.db"));
  db.pragma("synchronous = FULL");
  const compiled = graph.compile({ checkpointer: new SqliteSaver(db) });
  const config = (thread_id) => ({
    configurable: { thread_id },
    durability: "sync",
    recursionLimit: 100_000,
  });
  try {
    return await use({
      send: (thread, body) => compiled.invoke({ messages: [body] }, config(thread)),
      checkpointBytes: () =>
        db.prepare("SELECT avg(length(checkpoint)) FROM checkpoints").pluck().get(),
      stored: async (thread) => (await compiled.getState(config(thread))).values.messages,
    });
  } finally {
    db.close();
  }
}

/** Gives a function that sends a request as the built-in runtime does, and resolves to the response as text. */
function modelAt({ ANTHROPIC_BASE_URL: baseURL, ANTHROPIC_API_KEY: apiKey }) {
  const client = new Anthropic({
    baseURL,
    apiKey,
    maxRetries: 0,
    logLevel: "off",
    openTelemetry: false,
  });
  return async (request) =>
    JSON.stringify((await client.messages.stream(request).finalMessage()).content);
}

/** When each message reached the node that it was for. */
export function hops(amount) {
  const bodies = messagesOf1Kb(amount + 2);
  const arrivals = [];
  function node({ messages }) {
    assert.equal(messages.at(-1), bodies[arrivals.length]);
    return { messages: [bodies[arrivals.push(performance.now())]] };
  }
  const graph = newGraph()
    .addNode("asker", node)
    .addNode("answerer", node)
    .addEdge(START, "asker")
    .addConditionalEdges("asker", () => (arrivals.length > amount ? END : "answerer"))
    .addEdge("answerer", "asker");
  return withGraph(graph, async ({ send, stored, checkpointBytes }) => {
    await send("one", bodies[0]);
    // A misconfigured graph stores the whole conversation at each step, and is ten times slower.
    assert(Number(checkpointBytes()) < 4096);
    assert.deepEqual(await stored("one"), bodies);
    return arrivals;
  });
}

/**
 * Like `hops`, with each node sending the next of Troupe's requests and storing the response. The request that closes
 * the asker's turn runs concurrently with the answerer's, as it does in Troupe.
 */
export function modelHops(env, delivering, closing) {
  const ask = modelAt(env);
  const total = delivering.length + closing.length;
  const nodeFor = (requests) => async () => ({ messages: [await ask(requests.shift())] });
  const graph = newGraph()
    .addNode("asker", nodeFor(delivering))
    .addNode("answerer", nodeFor(delivering))
    .addNode("closer", nodeFor(closing))
    .addEdge(START, "asker")
    .addConditionalEdges("asker", () => {
      if (delivering.length === 0) return END;
      return delivering.length < 2 * closing.length + 2 ? ["answerer", "closer"] : "answerer";
    })
    .addEdge("answerer", "asker");
  return withGraph(graph, async ({ send, stored }) => {
    await send("one", "Begin.");
    assert.equal((await stored("one")).length, 1 + total);
  });
}

/**
 * The milliseconds of each round, from the request to the joined answers. With `model`, each member
 * sends the next of Troupe's requests.
 */
export function rounds(members, amount, model) {
  const [request, ...answers] = messagesOf1Kb(members + 1);
  const ask = model && modelAt(model.env);
  const member = model
    ? async () => ({ messages: [await ask(model.requests.shift())] })
    : ({ answer }) => ({ messages: [answer] });
  // `Send` to one node is a little faster than a node for each member.
  const graph = newGraph()
    .addNode("member", member)
    .addNode("join", ({ messages }) => ({ messages: [messages.slice(1).join("\n\n")] }))
    .addConditionalEdges(START, () => answers.map((answer) => new Send("member", { answer })))
    .addEdge("member", "join")
    .addEdge("join", END);
  return withGraph(graph, async ({ send, stored }) => {
    const times = [];
    for (let round = 0; round < amount; round++) {
      const start = performance.now();
      await send(`round-${round}`, request);
      times.push(performance.now() - start);
      const joined = (await stored(`round-${round}`)).at(-1);
      assert(answers.every((answer) => joined.includes(answer)));
    }
    return times;
  });
}
