import { borderStateOf, sessionOf } from "@troupe/coordinator";
import { fakeClock } from "@troupe/testing";
import { onTestFinished } from "vitest";
import { findThread } from "../chat/find.js";
import { identity } from "../identity/name.js";
import { trustWorkspace } from "../identity/trust.js";
import { persona, project } from "../project.fixture.js";
import { soundTeam, withRules } from "../team/read.js";
import { dispatch } from "../workspace/dispatch.js";
import { Site } from "../workspace/site.js";
import { runErrand } from "./effects.js";

const PERSON = { kind: "person", name: "user" };
const OPEN = 'addressable: {humans: true, external: ["*/pm", "*/coder"]}';
const TEAM = {
  ...persona("pm", `nxs: {${OPEN}}`),
  ...persona("coder", `nxs: {${OPEN}, working_tree: exclusive}`),
};

/**
 * Workspaces that trust each other, called acme/NAME, on a fake clock and with no host: a test plays
 * the sessions and says when the border's effects are carried out.
 */
export function neighbours(...names) {
  const clock = fakeClock();
  const env = { HOME: project().env.HOME, NXC_SESSION: "ours", ANTHROPIC_API_KEY: "ours" };
  const all = names.map((name) => {
    const { root, write } = project(TEAM);
    const side = workspace(new Site(root, env, clock));
    onTestFinished(() => side.site.close());
    identity(side.call, `acme/${name}`);
    return { ...side, name: `acme/${name}`, write };
  });
  for (const { site, name } of all) {
    for (const other of all) if (other.name !== name) trustWorkspace(site, other.name);
  }

  async function carryAll() {
    for (;;) {
      const side = all.find(({ owed }) => owed("cross") ?? owed("check-line"));
      if (!side) return;
      await side.run(side.owed("cross") ?? side.owed("check-line"));
    }
  }
  return { clock, carryAll, ...Object.fromEntries(names.map((name, i) => [name, all[i]])) };
}

function workspace(site) {
  const call = { site, caller: PERSON, options: {} };
  const find = (id) => findThread(site, id);

  /** Has the persona that serves a thread take a turn with one command in it. */
  function turn(id, command) {
    const { state, thread } = find(id);
    const { id: session, persona: name, turn } = sessionOf(state, thread.session);
    const run = (it) => dispatch(site, state.operation.id, it);
    run({ type: "start-turn", session, turn });
    const { message } = run({ ...command, from: { kind: "session", session, name } });
    run({ type: "end-turn", session, turn, outcome: { kind: "ended" } });
    return message.thread;
  }

  return {
    site,
    call,
    async start(to) {
      const catalogue = await withRules(call, await soundTeam(site));
      const command = { type: "send", from: PERSON, to, body: "Do it.", refs: {} };
      return dispatch(site, catalogue, command).state.operation.id;
    },
    commission: (id, to) => turn(id, { type: "send", to, body: "Which version?", refs: {} }),
    answer: (id) => turn(id, { type: "reply", thread: id, body: "2.0" }),
    withdraw: (thread) => dispatch(site, thread, { type: "withdraw", from: PERSON, thread }),
    owed: (kind) => site.store.outbox.pending().find(({ effect }) => effect.kind === kind),
    run({ operation, effect }, signal = new AbortController().signal) {
      const credentials = () => ({ ANTHROPIC_API_KEY: "the operation's" });
      return runErrand({ site, operation, credentials, signal }, effect);
    },
    operations: () => site.store.operations.ids("all"),
    thread: (id) => find(id).thread,
    stateOf: (id) => borderStateOf(find(id).thread),
    leaseOf: (id) => find(id).state.operation.lease,
  };
}
