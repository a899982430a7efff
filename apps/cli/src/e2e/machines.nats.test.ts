import { randomBytes } from "node:crypto";
import { gate } from "@troupe/testing/fixtures";
import { expect } from "vitest";
import { natsTest, startNats } from "./nats.fixture.js";
import { reply, skill, startProject } from "./project.fixture.js";

const PATIENTLY = { timeout: 90_000, interval: 250 };

/** Copies of one workspace, each with its own HOME and model, that trust each other and are bound. */
async function startMachines(nats, scripts, flags = []) {
  const machines = await Promise.all(
    Object.entries(scripts).map(async ([name, coder]) => {
      const project = await startProject({ files: skill("coder"), scripts: { coder } });
      const sync = (...args) => project.json("nxs", ["sync", ...args]);
      await project.json("nxs", ["name", "acme/app"]);
      return { ...project, name, sync, key: (await sync("key")).key };
    }),
  );
  await Promise.all(
    machines.map(async ({ name, sync }) => {
      for (const other of machines) if (other.name !== name) await sync("trust", "add", other.key);
      // A cluster that has only just formed may not yet place three replicas.
      const bind = () => sync("bind", nats.url, "--machine-name", name, ...flags);
      await expect.poll(bind, PATIENTLY).toMatchObject({ name, problems: [] });
    }),
  );
  return machines;
}

async function online({ sync }) {
  const { machines } = await sync("machines");
  return machines.filter(({ online }) => online).map(({ name }) => name);
}

natsTest(
  "three machines finish their chats while the stream's leader and a daemon are killed",
  async () => {
    const nats = await startNats({ nodes: 3 });
    const gates = Object.fromEntries(
      ["a", "b", "c"].map((name) => [name, gate(reply(`from ${name}`))]),
    );
    const machines = await startMachines(nats, gates, ["--replicas", "3"]);
    const [a, b] = machines;
    const daemons = machines.map((machine) => machine.run("nxsd", []));
    await expect.poll(() => online(a), PATIENTLY).toEqual(["a", "b", "c"]);

    const targets = ["b", "c", "a"];
    const sent = await Promise.all(
      machines.map(({ nxc, name }, n) =>
        nxc(["send", "--to", "coder", `for ${name}`, "--machine", targets[n]]),
      ),
    );
    await Promise.all(Object.values(gates).map(({ asked }) => asked));
    nats.killLeader();
    daemons[1].child.kill("SIGKILL");
    await daemons[1];
    b.run("nxsd", []);
    for (const { open } of Object.values(gates)) open();
    await Promise.all(
      machines.map(async ({ json, name }) => {
        await json("nxf", ["create", "--title", `Item of ${name}`]);
        await json("nxm", ["remember", `Said by ${name}.`, "--key", "shared"]);
      }),
    );

    const answers = await Promise.all(machines.map(({ wait }, n) => wait(sent[n].thread_id)));
    expect(answers.map(({ answer }) => answer)).toEqual(targets.map((name) => `from ${name}\n`));

    async function viewOn({ json, nxc }) {
      const { operations, warnings } = await nxc(["status", "--all"]);
      const chats = operations.map(
        ({ threads: [root], machine, open }) =>
          `${machine.name} ${root.session} ${root.state} ${open}`,
      );
      const { items } = await json("nxf", ["list"]);
      return { chats: chats.sort(), warnings, items, ...(await json("nxm", ["memories"])) };
    }
    const agreed = async () => {
      const [first, ...others] = await Promise.all(machines.map(viewOn));
      expect(others).toEqual([first, first]);
      return first;
    };
    await expect.poll(agreed, PATIENTLY).toMatchObject({
      chats: ["a", "b", "c"].map((name) =>
        expect.stringMatching(`^${name} s_\\w+ answered false$`),
      ),
      warnings: [],
      items: [{}, {}, {}],
      memories: [{ key: "shared" }],
    });
    for (const [n, { thread_id }] of sent.entries()) {
      const { events } = await machines[n].json("nxs", ["audit", thread_id]);
      const count = (type) => events.filter((event) => event.type === type).length;
      expect(["session-opened", "turn-started", "message-posted"].map(count)).toEqual([1, 1, 2]);
    }
    // The killed daemon's request was never answered, so its session asks once more.
    expect(machines.map(({ requestsOf }) => requestsOf("coder").length)).toEqual([1, 2, 1]);
  },
);

natsTest(
  "a message at the size limit reaches another machine from one that has no daemon",
  async () => {
    const [laptop, studio] = await startMachines(await startNats(), {
      laptop: [],
      studio: [reply("Read.")],
    });
    const daemon = studio.run("nxsd", []);
    await expect.poll(() => online(laptop), PATIENTLY).toEqual(["studio"]);

    const input = randomBytes(2 ** 19).toString("hex");
    const send = ["send", "--to", "coder", "-", "--machine", "studio"];
    const { thread_id, answer } = await laptop.nxc([...send, "--wait"], { input });
    expect(answer).toBe("Read.\n");
    const { messages } = await studio.nxc(["threads", "show", thread_id]);
    expect(messages[0].body === input).toBe(true);

    daemon.child.kill("SIGTERM");
    await daemon;
    expect((await laptop.nxc(send, { input: "Hello?" })).error.code).toBe("machine_offline");
  },
);
