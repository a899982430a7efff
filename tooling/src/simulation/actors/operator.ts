import { FLOWS } from "../scenario/workflows.js";
import type { Setup, SimulatedWorkspace } from "../world/workspace.js";

const ROUNDS_WITH_FAULTS = 8;
const MOST_ROUNDS = 30;

/**
 * Returns a function that has an agent start or advance one workflow while others read it. That function returns
 * whether there was anything left to do. Only some seeds have a workflow.
 */
export function operatorOnCall({ world, workspaces }: Setup): () => boolean {
  const { chance, timeline } = world;
  const workspace = workspaces[0] as SimulatedWorkspace;
  let definitionId: string | undefined;
  let [rounds, isOver] = [0, false];

  async function look(): Promise<void> {
    // Starting again with the same run id returns the existing instance, so this also reads it.
    const request = { definitionId: definitionId as string, runId: "only" };
    const line = `nxs workflow start ${definitionId} --run-id only`;
    const view = await workspace.command(line, ({ workflows }) => workflows.start(request));
    if (!view || view instanceof Error) return;
    isOver ||= view.result.status === "succeeded";
    for (const { args } of [view, ...(view.children ?? [])].flatMap(({ links }) => links)) {
      const submit = () =>
        workspace.command(`nxs workflow submit ${args.workflowId} go`, ({ workflows }) =>
          workflows.submit(args),
        );
      timeline.after(chance.below(1500), submit);
    }
  }

  return () => {
    if (rounds === 0 && !chance.oneIn(5)) return false;
    if (rounds === MOST_ROUNDS) world.findings.report("never-stalled", ["the workflow never ends"]);
    if (isOver || rounds === MOST_ROUNDS) return false;
    definitionId ??= chance.pick(FLOWS).id;
    world.faultsLeft = ++rounds <= ROUNDS_WITH_FAULTS ? 1 : 0;
    for (let left = chance.pick([1, 1, 2, 3]); left > 0; left--)
      timeline.after(chance.below(4000), look);
    return true;
  };
}
