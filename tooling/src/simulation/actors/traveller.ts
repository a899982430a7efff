import { Process } from "../world/process.js";
import type { StreamServer } from "../world/stream.js";
import type { Setup, SimulatedWorkspace } from "../world/workspace.js";
import { isReceipt, start, write } from "./people.js";

const MOVES = {
  sendThere: 5,
  move: 7,
  moveUnheard: 5,
  reply: 3,
  createItem: 2,
  noteItem: 2,
  changeItem: 2,
  remember: 2,
  forget: 1,
  sync: 2,
  cutOff: 3,
  killDaemon: 1,
  loseStream: 1,
  admit: 1,
};
/** The daemons stop at this time, so that the run can come to rest. */
const LAST_MS = 40_000;
const MOST_PASSES = 8;

/**
 * Plans what a person with several machines does, and the faults of those machines. Returns a function to call when all
 * is at rest. It syncs by hand, has the untrusted machine trusted, and returns whether any of that was left to do.
 */
export function planTraveller(setup: Setup, server: StreamServer): () => boolean {
  const { world, workspaces } = setup;
  const { chance, timeline } = world;
  const stranger = workspaces.find(({ history }) => history.wasStranger);

  function admit(): void {
    if (!stranger || !server.trustStranger()) return;
    const { key } = stranger.signer;
    const added = workspaces
      .filter((other) => other !== stranger)
      .map((other) => insist(other, "nxs sync trust add", (api) => api.trust.add({ key })));
    Promise.all(added).then(() => Object.assign(stranger.history, { isTrusted: true }));
  }

  function makeMove(workspace: SimulatedWorkspace): unknown {
    const move = chance.weighted(MOVES);
    const machine = chance.pick(workspaces).name;
    const thread = chance.pick([...workspace.history.operations.keys()].slice(-2));
    switch (move) {
      case "sendThere":
        return start(workspace, machine);
      case "move":
      case "reply":
        return thread && write(workspace, thread, false, move === "move" ? machine : undefined);
      case "moveUnheard":
        // With the server out of reach this is a take-over, while the chat's machine works on.
        server.cutOff(workspace.name, chance.below(8000));
        return thread && write(workspace, thread, false, workspace.name);
      case "sync":
        return syncNow(workspace);
      case "cutOff":
        return server.cutOff(workspace.name, chance.below(chance.pick([3000, 40_000])));
      case "killDaemon":
        return workspace.daemonProcess?.crash("while-waiting");
      case "loseStream":
        return server.loseStream();
      case "admit":
        return admit();
      default:
        return edit(workspace, move);
    }
  }

  for (const workspace of workspaces) {
    const request = { servers: [`nats://${workspace.name}`], machineName: workspace.name };
    const hasDaemon = !chance.oneIn(4);
    insist(workspace, "nxs sync bind", (api) => api.sync.bind(request)).then(
      () => hasDaemon && runDaemon(workspace),
    );
  }
  for (let left = chance.pick([3, 6, 12]); left > 0; left--) {
    const delay = 1000 + chance.below(chance.pick([8000, 20_000, LAST_MS + 10_000]));
    timeline.after(delay, () => makeMove(chance.pick(workspaces)));
  }

  // All is exchanged once a pass of every machine has changed neither the stream nor a log.
  let [before, passes] = ["", 0];
  return () => {
    const now = [server.position, ...workspaces.map(({ history }) => history.length)].join();
    if (now !== before) {
      if (++passes > MOST_PASSES) world.findings.report("converges", ["syncing never ends"]);
      world.faultsLeft = 0;
      before = now;
      void (async () => {
        for (const workspace of workspaces) await syncNow(workspace);
      })();
      return true;
    }
    if (passes > 0) for (const { observer } of workspaces) observer.tell("exchanged");
    passes = 0;
    if (!stranger || stranger.history.isTrusted) return false;
    before = "";
    admit();
    return true;
  };
}

async function syncNow(workspace: SimulatedWorkspace): Promise<void> {
  const pass = await workspace.command("nxs sync now", (api) => api.sync.now());
  // A sync clears these two problems once it has reported them, so they must be checked here.
  const refused = (isReceipt(pass) ? pass.problems : []).filter(({ code }) =>
    ["invalid_event", "bad_signature"].includes(code),
  );
  workspace.world.findings.report(
    "converges",
    refused.map(({ msg }) => msg),
  );
}

/** Types a command again until it has worked. */
async function insist(
  workspace: SimulatedWorkspace,
  ...command: Parameters<SimulatedWorkspace["command"]>
): Promise<void> {
  while (!isReceipt(await workspace.command(...command)) && !workspace.world.isOver)
    await new Promise<void>((resolve) => workspace.world.timeline.after(500, resolve));
}

/** The daemon is restarted after a crash, as its service manager would do. */
function runDaemon(workspace: SimulatedWorkspace): void {
  const { world, name } = workspace;
  const { timeline, chance } = world;
  if (timeline.now >= LAST_MS) return;
  const process = new Process(world, `the daemon of ${name}`, new Map());
  const stop = new AbortController();
  process.after(LAST_MS - timeline.now, () => stop.abort());
  process.onCrash = () => timeline.after(chance.below(10_000), () => runDaemon(workspace));
  workspace.attend(process, stop.signal).catch((error) => process.alive && world.failWith(error));
}

async function edit(workspace: SimulatedWorkspace, move: keyof typeof MOVES): Promise<void> {
  const { world, history } = workspace;
  const { chance } = world;
  const [text, key, priority] = [world.note(), chance.pick(["one", "two"]), chance.below(4)];
  const sql = "SELECT id FROM items WHERE status IS NOT NULL ORDER BY seq";
  const id = chance.pick(history.rows<{ id: string }>(sql))?.id;
  const result = await workspace.command<unknown>(`${move} ${text}`, ({ board, memory }) => {
    if (move === "remember") return memory.remember({ key, text });
    if (move === "forget") return memory.forget(key);
    if (move === "createItem" || !id) return board.create({ title: text });
    return move === "noteItem" ? board.addNote(id, text) : board.update(id, { priority });
  });
  if (isReceipt(result) && move !== "forget" && move !== "changeItem")
    workspace.observer.tell("acknowledged", text);
}
