import { join } from "node:path";
import { Masker, secretsAmong, secretsFrom, systemClock } from "@troupe/core";
import { Shell } from "@troupe/exec";
import {
  callTool,
  say,
  startScriptedProvider,
  startScriptedServer,
  temporaryFolder,
} from "@troupe/testing";
import { expect, onTestFinished } from "vitest";
import { builtInRuntime } from "./loop/built-in-runtime.js";
import { Backoffs } from "./turn/backoff.js";
import { storedForm } from "./turn/media.js";
import { readEntry } from "./turn/transcript.js";

/** A workspace, a scripted model and a turn over them. The model must find no request invalid. */
export async function setUp(
  script,
  {
    files = {},
    access = {},
    entries = undefined,
    contextWindow = undefined,
    secrets = {},
    provider = "anthropic",
    quirks = {},
  } = {},
) {
  const folder = temporaryFolder({ "work/.keep": "", "persona/SKILL.md": "Be brief.\n" });
  const root = join(folder.path, "work");
  folder.write(Object.fromEntries(Object.entries(files).map(([k, v]) => [join("work", k), v])));
  const server =
    provider === "anthropic"
      ? await startScriptedServer(script, { contextWindow })
      : await startScriptedProvider(provider, script, { contextWindow, ...quirks });
  const id = "claude-sonnet-5-6";
  const { base_url: baseUrl, key_env: keyEnv, ...declared } = server.provider ?? {};
  const route = baseUrl && { name: "other", id, provider: { ...declared, baseUrl, keyEnv } };
  const stop = new AbortController();
  const transcript = structuredClone(entries ?? [{ kind: "input", text: "Do the task." }]);
  const groups = { started: [], ended: [] };
  const masker = new Masker(secretsAmong(Object.entries(secrets)));
  const stored = new Map();
  const shellEnv = {
    PATH: process.env.PATH,
    HOME: folder.path,
    NXC_SESSION: `token-${folder.path}`,
  };
  const turn = {
    model: route ? `${route.name}/${id}` : id,
    route,
    env: {},
    system: { layers: "You are the coder.", obligation: "Answer thread t_1." },
    access: { mode: "default", root, folder: join(folder.path, "persona"), ...access },
    shellEnv: () => shellEnv,
    openShell: (options) =>
      new Shell({
        ...options,
        cwd: turn.access.root,
        env: turn.shellEnv(),
        processes: turn.processes,
      }),
    credentials: () => server.env,
    secrets: secretsFrom(() => masker),
    signal: stop.signal,
    transcript: {
      read: () => structuredClone(transcript).map(readEntry),
      saved: async () => {},
      append: (entry) => transcript.push(JSON.parse(JSON.stringify(entry))),
    },
    media: {
      keep(file) {
        stored.set(storedForm(file).hash, file.data);
        return storedForm(file);
      },
      load: (hash) => stored.get(hash),
    },
    hasReplied: () => false,
    takeSteering: async () => undefined,
    heldCall: () => undefined,
    mayRequest: () => true,
    onProgress() {},
    commissions: () => 0,
    outages: { backoffs: new Backoffs(systemClock), patienceMs: 0, waiting: () => {} },
    restate: (summary) => `Restated: ${summary}`,
    hold: () => undefined,
    intercept: async () => undefined,
    processes: {
      started: (group) => groups.started.push(group),
      ended: (group) => groups.ended.push(group),
    },
  };
  let running: Promise<unknown> | undefined;
  onTestFinished(async () => {
    stop.abort();
    await running?.catch(() => {});
    await server.close();
    folder.remove();
    expect(server.problems).toEqual([]);
  });
  return {
    root,
    server,
    turn,
    transcript,
    groups,
    stop,
    results: () => transcript.filter((entry) => entry.kind === "result"),
    run: () => (running = builtInRuntime.runTurn(turn)),
  };
}

/** A session in which `call` has the model make one tool call, and returns its result. */
export async function withTools(options = {}) {
  const script = [];
  const session = await setUp(script, { ...options, entries: [] });
  const call = async (name, input) => {
    script.push(callTool(name, input), say("Done."));
    session.transcript.push({ kind: "input", text: "Go on." });
    await session.run();
    const { text, isError } = session.results().at(-1);
    return (isError ? "ERROR " : "") + text.replaceAll(join(session.root, ".."), "");
  };
  return { ...session, call };
}
