import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { DIST } from "../checkout/paths.mjs";
import { kill, processesIn } from "./processes.mjs";

const built = (name) => import(pathToFileURL(join(DIST, `${name}.js`)).href);
export const { openWorkspace } = await built("index");
export const { apiError, callTool, say, startScriptedServer, temporaryFolder } =
  await built("testing");

/** Far longer than anything needs. It only bounds a hang. */
const TIMEOUT_MS = 120_000;

export const bash = (command) => callTool("Bash", { command });
export const reply = (body, flag = "") => bash(`nxc reply ${flag} '${body}'`);
export const persona = (name, yaml = "") => ({
  [`.nxs-personas/${name}/SKILL.md`]: `---\nname: ${name}\n${yaml}\n---\nYou are the ${name}.\n`,
});
/** A persona on an app's runtime named `instant`, which the caller supplies. */
export const instantPersona = (name) => persona(name, "nxs: { runtime: app__instant }");
export const channel = (name, yaml) => ({
  [`.nxs-personas/channels/${name}.yaml`]: `name: ${name}\n${yaml}\n`,
});
export const personaOf = ({ system }) => /^You are the ([\w-]+)\.$/m.exec(system)?.[1] ?? "";

/** Resolves to the first truthy value of `check`. */
export async function until(what, check, timeoutMs = TIMEOUT_MS) {
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    const found = await check();
    if (found) return found;
    if (Date.now() > deadline) throw new Error(`Gave up waiting until ${what}.`);
    await sleep(50);
  }
}

/** How the paths of a workspace's sandbox folders begin. Some of its processes name nothing else of it. */
function sandboxFoldersOf(root) {
  const state = join(root, ".nxs/troupe");
  if (!existsSync(state)) return [];
  const digest = createHash("sha256").update(realpathSync(state)).digest("hex");
  return [`/tmp/troupe-${digest.slice(-10)}-`];
}

/** A temporary workspace with a HOME of its own, driven through the built commands. */
export async function startRig(files, script) {
  const folder = temporaryFolder(files);
  const home = temporaryFolder();
  const root = folder.path;
  const server = await startScriptedServer(script);
  const PATH = `${dirname(process.execPath)}:/usr/bin:/bin`;
  const env = { PATH, HOME: home.path, NXC_ACTOR: "user", ...server.env };
  mkdirSync(join(root, ".nxs-personas"), { recursive: true });

  /**
   * Runs a command with `--json`. `json` is undefined if it printed nothing whole.
   * @param {string[]} command
   * @param {{ wrapper?: string[], env?: object, input?: string }} options
   */
  async function run([program, ...args], { wrapper = [], ...options } = {}) {
    const words = [...wrapper, process.execPath, join(DIST, `${program}.js`), ...args, "--json"];
    const child = spawn(String(words[0]), words.slice(1), {
      cwd: root,
      env: { ...env, ...options.env },
    });
    child.stdin.on("error", () => {}).end(options.input ?? "");
    const [stdout, stderr, [code, signal]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, "close"),
    ]);
    return { code, signal, stderr, json: /[}\]]\n$/.test(stdout) ? JSON.parse(stdout) : undefined };
  }

  /** HOME is searched too, since the worktrees are under it. */
  const processes = () => processesIn(root, home.path, ...sandboxFoldersOf(root));

  /** Ends this workspace's hosts, and resolves once they are gone. */
  async function endHosts(signal) {
    await until("the hosts have ended", () => {
      const hosts = processesIn(root).filter(({ kind }) => kind === "host");
      for (const { pid } of hosts) kill(pid, signal);
      return hosts.length === 0;
    });
  }

  return {
    root,
    env,
    server,
    write: folder.write,
    run,
    endHosts,
    processes,
    open: (options) => openWorkspace({ cwd: root, env, ...options }),
    /** What the command printed. It throws if the command failed. */
    async must(...words) {
      const { code, json, stderr } = await run(words);
      if (code !== 0 && code !== 3) throw new Error(`${words}: ${JSON.stringify(json)} ${stderr}`);
      return json;
    },
    async close() {
      await endHosts("SIGTERM");
      for (const { pid } of processes()) kill(pid, "SIGKILL");
      await server.close();
      folder.remove();
      home.remove();
    },
  };
}
