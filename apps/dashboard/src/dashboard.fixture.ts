import { execFileSync } from "node:child_process";
import { dirname } from "node:path";
import { openWorkspace } from "@troupe/engine";
import { callTool, startScriptedServer, temporaryFolder } from "@troupe/testing";
import { expect, onTestFinished } from "vitest";
import { serveDashboard } from "./index.js";

export const bash = (command) => callTool("Bash", { command });
export const reply = (body, flag = "") => bash(`nxc reply ${flag} - <<'EOF'\n${body}\nEOF`);
export const ASKS = [reply("Which **one**?", "--escalate"), reply("Took it.")];

export const persona = (name, yaml = "") => ({
  [`.nxs-personas/${name}/SKILL.md`]: `---\nname: ${name}\n${yaml}\n---\nYou are the ${name}.\n`,
});

const personaOf = ({ system }) => /^You are the (\w+)\.$/m.exec(system)?.[1];

/** A dashboard on a real workspace. `scripts` declares each persona with its responses. */
export async function startDashboard({
  scripts = {},
  files = {},
  inRepository = false,
  pageFolder,
}) {
  const personas = Object.keys(scripts).map((name) => persona(name));
  const folder = temporaryFolder(Object.assign({}, ...personas, files));
  const home = temporaryFolder();
  const model = await startScriptedServer((request) => {
    const step = scripts[personaOf(request)]?.[request.step];
    return typeof step === "function" ? step(request) : step;
  });
  const PATH = `${dirname(process.execPath)}:/usr/bin:/bin`;
  const env = { PATH, HOME: home.path, NXC_ACTOR: "user", ...model.env };
  const git = (...args) => execFileSync("git", args, { cwd: folder.path, env, encoding: "utf8" });
  if (inRepository) {
    home.write({ ".gitconfig": "[user]\nname = A\nemail = a@example.invalid\n" });
    git("init", "-q", "-b", "main");
    git("add", "-A");
    git("commit", "-qm", "Start");
  }
  const workspace = await openWorkspace({ cwd: folder.path, env, host: "in-process" });
  let dashboard = await serveDashboard({ workspace, pageFolder });
  const { url, port } = dashboard;
  const ports = [port];
  const token = new URL(url).searchParams.get("token");
  onTestFinished(async () => {
    await dashboard.close();
    await workspace.close();
    await model.close();
    folder.remove();
    home.remove();
    expect(model.problems).toEqual([]);
  });

  const start = async (to, body = "Do it.") => (await workspace.send({ to, body })).thread_id;
  return {
    url,
    port,
    token,
    /** Every port that the dashboard has listened on. */
    ports,
    newestUrl: () => dashboard.url,
    git,
    workspace,
    write: folder.write,
    start,
    ask: async (to, body) => workspace.wait({ thread: await start(to, body) }),
    stop: () => dashboard.close(),
    async restart(options) {
      dashboard = await serveDashboard({ workspace, pageFolder, port, token, ...options });
      ports.push(dashboard.port);
    },
  };
}
