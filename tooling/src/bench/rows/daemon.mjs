import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { DIST } from "../../checkout/paths.mjs";
import { startRig, until } from "../../rig/rig.mjs";

const WORKSPACES = 20;
/** V8 shrinks its heap once, some 16 seconds after the start, which costs as much as half a minute of idling. */
const SETTLE_MS = 25_000;
const IDLE_MS = 30_000;
/** Makes the process report its CPU time when asked, which `ps` gives only in whole seconds. */
const METER = `data:text/javascript,process.on("message", () => process.send(process.cpuUsage()))`;

export default async function daemon() {
  const rig = await startRig({}, []);
  for (let index = 0; index < WORKSPACES; index++) {
    rig.write({ [`w${index}/.nxs-personas/.keep`]: "" });
    const workspace = await rig.open({ cwd: join(rig.root, `w${index}`) });
    await workspace.name(`bench/w${index}`).finally(() => workspace.close());
  }
  const child = spawn(process.execPath, ["--import", METER, join(DIST, "nxsd.js")], {
    env: rig.env,
    stdio: ["ignore", "ignore", "ignore", "ipc"],
  });
  const exited = once(child, "exit");
  async function cpuMs() {
    child.send("now");
    const [{ user, system }] = await once(child, "message");
    return (user + system) / 1000;
  }
  try {
    await until("the daemon hosts every workspace", async () => {
      const { workspaces } = await rig.must("nxs", "sync", "daemon", "status");
      return workspaces.filter(({ state }) => state === "hosting").length === WORKSPACES;
    });
    await sleep(SETTLE_MS);
    const before = await cpuMs();
    await sleep(IDLE_MS);
    const value = (100 * ((await cpuMs()) - before)) / IDLE_MS;
    const work = `an idle daemon with ${WORKSPACES} workspaces, none bound to a server`;
    return [{ work, value, unit: "% of a core", limit: { under: 0.5 } }];
  } finally {
    child.kill();
    await exited;
    await rig.close();
  }
}
