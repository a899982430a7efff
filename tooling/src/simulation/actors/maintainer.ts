import { drawBudget } from "../scenario/prices.js";
import { FILES } from "../scenario/project.js";
import { type Commit, changed } from "../scenario/repository.js";
import type { SimulatedWorkspace } from "../world/workspace.js";

const MOVES = { commit: 6, revert: 3, land: 6, discard: 1, startRun: 2, stopRun: 1 };

/** What a person does with the repository and the board, at random moments. */
export function planMaintainer(workspace: SimulatedWorkspace): void {
  const { chance, timeline, bias } = workspace.world;
  if (bias === "board") timeline.after(chance.below(2000), () => fillBoard(workspace));
  for (let left = chance.pick([2, 5, 10]); left > 0; left--) {
    const delay = chance.below(chance.pick([20_000, 60_000, 300_000]));
    timeline.after(delay, () => makeMove(workspace, chance.weighted(MOVES)));
  }
}

/** A landing is over too soon for a random moment to hit it often, so some moves are aimed at it. */
export function meddleWithLanding(workspace: SimulatedWorkspace, thread: string): void {
  const { chance, timeline } = workspace.world;
  if (!chance.oneIn(3)) return;
  timeline.after(chance.below(chance.pick([100, 1000, 3000])), () => {
    const line = `nxc withdraw --thread ${thread}`;
    if (chance.oneIn(4)) workspace.command(line, (api) => api.withdraw({ thread }));
    else makeMove(workspace, chance.pick(["commit", "revert"]));
  });
}

function makeMove(workspace: SimulatedWorkspace, move: keyof typeof MOVES): unknown {
  const { world, history, repository } = workspace;
  const { chance } = world;
  const operations = [...history.operations.values()].filter(({ worktree }) => worktree);
  const thread = chance.pick(operations)?.id;
  switch (move) {
    case "commit": {
      const path = chance.weighted({ ...FILES, broken: 0 });
      return commit(workspace, changed(repository.tip.tree, { [path]: world.note() }));
    }
    case "revert":
      return commit(workspace, (repository.tip.parents[0] ?? repository.tip).tree);
    case "land":
      return thread && land(workspace, thread);
    case "discard": {
      const line = `nxc discard --thread ${thread}`;
      return thread && workspace.command(line, (api) => api.discard({ thread }));
    }
    case "startRun":
      return world.bias === "board" && startRun(workspace);
    case "stopRun":
      return world.bias === "board" && stopRun(workspace);
  }
}

function commit({ repository, world, name }: SimulatedWorkspace, tree: Commit["tree"]): void {
  repository.base.push(repository.commit(tree, [repository.tip], "By a person"));
  world.trace(name, `git commit: ${repository.tip.id} ${JSON.stringify(tree)}`);
}

function land(workspace: SimulatedWorkspace, thread: string): Promise<unknown> {
  const accept = workspace.world.chance.oneIn(3);
  const line = `nxc land --thread ${thread}${accept ? " --accept" : ""}`;
  return workspace.command(line, (api) => api.land({ thread, accept }));
}

async function fillBoard(workspace: SimulatedWorkspace): Promise<void> {
  const { chance } = workspace.world;
  const ids: string[] = [];
  for (let left = chance.pick([2, 4, 6]); left > 0; left--) {
    const dependsOn = ids.filter(() => chance.oneIn(6));
    const request = { title: `Item ${left}`, priority: chance.below(3), dependsOn };
    const item = await workspace.command("nxf create", (api) => api.board.create(request));
    if (item && !(item instanceof Error)) ids.push(item.id);
  }
  await startRun(workspace);
}

async function startRun(workspace: SimulatedWorkspace): Promise<void> {
  const { chance, timeline } = workspace.world;
  const request = {
    to: chance.oneIn(6) ? chance.pick(workspace.declared.catalogue.handles) : "change",
    parallel: chance.pick([1, 2, 3]),
    watch: chance.oneIn(5),
    ...(chance.oneIn(6) && { limit: 3 }),
    ...(chance.oneIn(3) && { budget: drawBudget(chance, 3) }),
  };
  if (request.watch) timeline.after(10_000 + chance.below(200_000), () => stopRun(workspace));
  await workspace.command(`nxf run ${JSON.stringify(request)}`, (api) => api.runs.start(request));
}

/** The command is repeated after a crash, since nothing else ends a run that watches the board. */
async function stopRun(workspace: SimulatedWorkspace): Promise<void> {
  const result = await workspace.command("nxf run --stop", (api) => api.runs.stop());
  if (result === undefined) workspace.world.timeline.after(1000, () => stopRun(workspace));
}
