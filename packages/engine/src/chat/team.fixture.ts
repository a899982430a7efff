import { callTool, startScriptedServer } from "@troupe/testing";
import { isRunningIn } from "@troupe/testing/fixtures";
import { Storage } from "@troupe/workspace";
import { expect, onTestFinished } from "vitest";
import { PATH, persona, project } from "../project.fixture.js";

export { channel, persona, refusal } from "../project.fixture.js";

export const bash = (command) => callTool("Bash", { command });
export const reply = (body, flag = "") => bash(`nxc reply ${flag} '${body}'`);

const personaOf = ({ system }) => /^You are the ([\w-]+)\.$/m.exec(system)?.[1] ?? "summary";

/**
 * A workspace whose host runs in this process, against the scripted server. `scripts` declares each
 * persona with its responses: one for each request of a session, or a function of the request.
 */
export async function startTeam(scripts, files = {}) {
  const server = await startScriptedServer((request) => {
    const script = scripts[personaOf(request)];
    const step = typeof script === "function" ? script : script?.[request.step];
    return typeof step === "function" ? step(request) : step;
  });
  // Registered first, so that it runs once the workspace is closed.
  onTestFinished(async () => {
    await server.close();
    expect(server.problems).toEqual([]);
  });
  const personas = Object.keys(scripts).filter((name) => name !== "summary");
  const declared = Object.assign({}, ...personas.map((name) => persona(name)), files);
  const folder = project(declared, { PATH, ...server.env });
  const open = (env) => folder.open({ host: "in-process", env });
  const workspace = await open();

  const threadTo = async (root, to) =>
    (await workspace.operation(root)).threads.findLast((thread) => thread.to === to);
  const activity = async (root, to) => (await threadTo(root, to))?.activity;
  return {
    ...folder,
    ...workspace,
    threadTo,
    until: (root, to, kind) => expect.poll(() => activity(root, to)).toMatchObject({ kind }),
    requestsOf: (name) => server.requests.filter((request) => personaOf(request) === name),

    /** The workspace as the newest session of a persona finds it from its shell. */
    async as(root, name) {
      const { session } = await threadTo(root, name);
      const storage = new Storage(folder.root);
      const { token } = storage.store.specs.get(session);
      storage.close();
      return open({ NXC_SESSION: token });
    },

    isRunning: (pid) => isRunningIn(folder.root, pid),
    /** The id that a script wrote to a file, once it has. */
    async pidIn(name) {
      await expect.poll(() => folder.read(name)).toMatch(/^\d+\n$/);
      return Number(folder.read(name));
    },
  };
}
