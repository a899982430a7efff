import { storeOn } from "@troupe/store";
import { machineIdOf } from "@troupe/sync/keys";
import { drawBudget } from "../scenario/prices.js";
import { folders } from "../scenario/repository.js";
import { declare } from "../scenario/team.js";
import { checkouts } from "./checkouts.js";
import { withStatementsKept } from "./shortcuts.js";
import { StreamServer } from "./stream.js";
import { type Setup, SimulatedWorkspace } from "./workspace.js";
import type { World } from "./world.js";

const NAMES = ["acme/one", "acme/two", "acme/three"];
const MACHINES = ["laptop", "studio", "server"];

/** One machine with one to three workspaces, which nearly always trust each other, or two or three machines with one. */
export function drawSetup(world: World): Setup {
  const { chance, bias, timeline } = world;
  const setup: Setup = { world, workspaces: [], memoryOfCommands: new Map() };
  folders.clear();
  const isShared = bias === "machines";
  const count = chance.pick(isShared || bias === "contended" ? [2, 2, 3] : [1, 1, 1, 1, 2, 3]);
  const names = (isShared ? MACHINES : NAMES).slice(0, count);
  if (isShared) setup.server = new StreamServer(world, chance.oneIn(3) ? names.at(-1) : undefined);
  const shared = isShared ? declare(chance, bias) : undefined;
  for (const name of names) {
    const declared = shared ?? declare(chance, bias);
    // No daily budget where there are borders: a border is polled once a minute, so waiting a day for the budget would
    // take too many steps.
    if ((isShared || count === 1) && chance.oneIn(bias === "lowBudgets" ? 2 : 12))
      declared.dailyBudget = drawBudget(chance, 4);
    setup.workspaces.push(new SimulatedWorkspace(setup, name, declared));
  }
  for (const workspace of setup.workspaces) {
    checkouts.set(workspace.disk.root, workspace);
    trustOthers(workspace);
  }

  // Any later command starts a new host. The least that a person might type is `nxc status`.
  world.onCrash = () => {
    for (const workspace of setup.workspaces) {
      const status = () => workspace.command("nxc status", async (api) => isShared && api.status());
      timeline.after(chance.below(chance.pick([500, 100_000])), status);
    }
  };
  return setup;
}

function trustOthers(workspace: SimulatedWorkspace): void {
  const { setup, world, disk } = workspace;
  for (const { name, signer } of setup.workspaces) {
    if (name === workspace.name) continue;
    if (setup.server ? name === setup.server.stranger : world.chance.oneIn(30)) continue;
    const { trust } = withStatementsKept(disk.database, () => storeOn(disk.database));
    const { key } = signer;
    if (setup.server) trust.put({ kind: "machine", id: machineIdOf(key), key, since: 0 });
    else trust.put({ kind: "workspace", id: name, key, since: 0 });
  }
}
