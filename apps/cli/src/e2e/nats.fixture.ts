import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { join } from "node:path";
import { temporaryFolder } from "@troupe/testing";
import { expect, it, onTestFinished } from "vitest";

const hasNats = spawnSync("nats-server", ["--version"]).status === 0;

/** Skipped without nats-server, unless TROUPE_TEST_ALL=1 says that nothing may be. */
export function natsTest(name, run) {
  it(name, { timeout: 180_000 }, async ({ skip }) => {
    const missing = "nats-server is not on PATH";
    if (!hasNats && process.env.TROUPE_TEST_ALL === "1") throw new Error(missing);
    skip(!hasNats, missing);
    await run();
  });
}

async function freePorts(count) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, "127.0.0.1"));
  await Promise.all(servers.map((server) => once(server, "listening")));
  const ports = servers.map((server) => server.address().port);
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return ports;
}

/** One server or a cluster, on loopback. `config` is added to each one's configuration. */
export async function startNats({ nodes = 1, config = "" } = {}) {
  const folder = temporaryFolder();
  const ports = await freePorts(2 * nodes);
  const routes = ports.slice(nodes).map((port) => `nats://127.0.0.1:${port}`);
  const servers = ports.slice(0, nodes).map((port, n) => {
    const cluster = `cluster { name: test, listen: "127.0.0.1:${ports[nodes + n]}", routes: ${JSON.stringify(routes)} }`;
    const lines = [
      `server_name: n${n}`,
      `listen: "127.0.0.1:${port}"`,
      `jetstream { store_dir: "${join(folder.path, `n${n}`)}" }`,
      nodes > 1 ? cluster : "",
      config,
    ];
    folder.write({ [`n${n}.conf`]: `${lines.join("\n")}\n` });
    const child = spawn("nats-server", ["-c", join(folder.path, `n${n}.conf`)]);
    const server = { port, child, log: "", ended: once(child, "close") };
    child.stderr.on("data", (chunk) => {
      server.log += chunk;
    });
    return server;
  });
  onTestFinished(async () => {
    for (const { child } of servers) child.kill("SIGKILL");
    await Promise.all(servers.map(({ ended }) => ended));
    folder.remove();
  });

  for (const server of servers) await expect.poll(() => server.log).toContain("Server is ready");
  const allLogs = () => servers.map(({ log }) => log).join();
  if (nodes > 1)
    await expect.poll(allLogs).toMatch(/Self is new JetStream cluster metadata leader/);
  return {
    ports: ports.slice(0, nodes),
    url: servers.map(({ port }) => `nats://127.0.0.1:${port}`).join(","),

    /** Kills the server that was last elected to lead the stream of events. */
    killLeader() {
      const electedAt = ({ log }) =>
        [...log.matchAll(/^\[\d+\] (\S+ \S+) .*new stream leader for '.* > troupe-\w+'/gm)].at(
          -1,
        )?.[1] ?? "";
      const leader = servers.toSorted((a, b) => electedAt(a).localeCompare(electedAt(b))).at(-1);
      expect(electedAt(leader)).not.toBe("");
      leader.child.kill("SIGKILL");
    },
  };
}
