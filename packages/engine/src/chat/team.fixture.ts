import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { callTool, startScriptedServer, temporaryFolder } from "@troupe/testing";
import { expect, onTestFinished } from "vitest";
import { openWorkspace } from "../open.js";
import { Site } from "../workspace/site.js";

export const bash = (command) => callTool("Bash", { command });
export const reply = (body, flag = "") => bash(`nxc reply ${flag} '${body}'`);
export const channel = (name, yaml) => ({
  [`.nxs-personas/channels/${name}.yaml`]: `name: ${name}\n${yaml}\n`,
});
export const persona = (name, yaml = "") => ({
  [`.nxs-personas/${name}/SKILL.md`]: `---\nname: ${name}\n${yaml}\n---\nYou are the ${name}.\n`,
});

const personaOf = ({ system }) => /^You are the ([\w-]+)\.$/m.exec(system)?.[1] ?? "summary";

/**
 * A workspace whose host runs in this process, against the scripted server. `scripts` declares each
 * persona with its responses: one for each request of a session, or a function of the request.
 */
export async function startTeam(scripts, files = {}) {
  const personas = Object.keys(scripts).filter((name) => name !== "summary");
  const folder = temporaryFolder(Object.assign({}, ...personas.map((n) => persona(n)), files));
  const home = temporaryFolder();
  const server = await startScriptedServer((request) => {
    const script = scripts[personaOf(request)];
    const step = typeof script === "function" ? script : script?.[request.step];
    return typeof step === "function" ? step(request) : step;
  });
  const PATH = `${dirname(process.execPath)}:/usr/bin:/bin`;
  const env = { PATH, HOME: home.path, NXC_ACTOR: "user", ...server.env };
  const opened = [];
  const open = async (more) => {
    const options = { cwd: folder.path, env: { ...env, ...more } };
    opened.push(await openWorkspace({ ...options, host: "in-process" }));
    return opened.at(-1);
  };
  const workspace = await open();
  onTestFinished(async () => {
    await Promise.all(opened.map((each) => each.close()));
    await server.close();
    folder.remove();
    home.remove();
    expect(server.problems).toEqual([]);
  });

  const operation = async (thread) => (await workspace.status({ thread })).operations[0];
  const threadTo = async (root, to) =>
    (await operation(root)).threads.findLast((thread) => thread.to === to);
  const activity = async (root, to) => (await threadTo(root, to))?.activity;
  const start = async (to, body = "Do it.") => (await workspace.send({ to, body })).thread_id;
  const read = (name) => readFileSync(join(folder.path, name), "utf8");
  return {
    ...workspace,
    env,
    read,
    write: folder.write,
    has: (name) => existsSync(join(folder.path, name)),
    operation,
    threadTo,
    start,
    ask: async (to, body) => workspace.wait({ thread: await start(to, body) }),
    until: (root, to, kind) => expect.poll(() => activity(root, to)).toMatchObject({ kind }),
    requestsOf: (name) => server.requests.filter((request) => personaOf(request) === name),

    /** The workspace as the newest session of a persona finds it from its shell. */
    async as(root, name) {
      const { session } = await threadTo(root, name);
      const site = new Site(folder.path, env);
      const { token } = site.store.specs.get(session);
      site.close();
      return open({ NXC_SESSION: token });
    },

    /** The id that a script wrote to a file, once it has. */
    async pidIn(name) {
      await expect.poll(() => read(name)).toMatch(/^\d+\n$/);
      return Number(read(name));
    },
  };
}

export { refusal } from "../edits/workspace.fixture.js";
