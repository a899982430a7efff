import { NO_USAGE } from "@troupe/core";
import { DEFAULT_SETTINGS } from "@troupe/declarations";
import { fakeClock, sequentialIds } from "@troupe/testing";
import { expect } from "vitest";
import { decide } from "./decide.js";
import { evolve } from "./evolve.js";

export const PERSON = { kind: "person", name: "user" };

export function profile(handle, fields = {}) {
  return {
    handle,
    addressable: { humans: true, personas: "all", external: [] },
    workingTree: "shared",
    declaration: { file: `/team/${handle}/SKILL.md`, hash: `hash-of-${handle}` },
    ...fields,
  };
}

/** One operation, driven as the host and the personas would drive it. Sessions go by their ids. */
export function operation({ personas = { lead: {}, coder: {}, tester: {} }, settings = {} } = {}) {
  const clock = fakeClock();
  const ids = sequentialIds();
  const catalogue = {
    hash: "catalogue",
    settings: { ...DEFAULT_SETTINGS, ...settings },
    handles: Object.keys(personas),
    channels: [],
    channel: () => undefined,
    persona: (handle) => personas[handle] && profile(handle, personas[handle]),
  };
  const wording = { substitution: (persona, why, words) => `${persona}|${why.kind}|${words}` };
  const messages = [];
  let state;
  let effects = [];

  function run(command) {
    const decision = decide(state, command, { now: clock.now(), ids, catalogue, wording });
    const replayed = decision.facts.reduce((at, fact) => evolve(at, fact, clock.now()), state);
    expect(replayed).toEqual(decision.state);
    ({ state, effects } = decision);
    messages.push(...decision.facts.flatMap((fact) => fact.message ?? []));
    return decision;
  }
  const session = (id) => state.sessions.get(id);
  const party = (id) => (id ? { kind: "session", session: id, name: session(id).persona } : PERSON);

  return {
    clock,
    messages,
    run,
    session,
    thread: (id) => state.threads.get(id),
    get state() {
      return state;
    },
    /** The sessions for which a turn is owed. */
    get turns() {
      return effects.map((effect) => effect.session);
    },
    send: (to, { as = undefined, body = "do it" } = {}) =>
      run({ type: "send", from: party(as), to, body, refs: {} }),
    reply: ({ as = undefined, body = "done", ...rest } = {}) =>
      run({ type: "reply", from: party(as), body, ...rest }),
    resume: (as = undefined) => run({ type: "resume", from: party(as) }),
    start: (id) => run({ type: "start-turn", session: id, turn: session(id).turn }),
    request: (id) => run({ type: "record-usage", session: id, model: "m", usage: NO_USAGE }),
    end: (id, outcome = { kind: "ended" }, lastWords = "") =>
      run({ type: "end-turn", session: id, turn: session(id).turn, outcome, lastWords }),
    /** A whole turn that ends in a reply. */
    answer(id, fields = {}) {
      this.start(id);
      this.reply({ as: id, ...fields });
      this.end(id);
    },
  };
}

export const refusal = (code) => expect.objectContaining({ code });
