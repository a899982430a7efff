import { hasProject } from "../scenario/bias.js";
import { FILES } from "../scenario/project.js";
import { BEFORE_PUSH, BEFORE_REPLY } from "../scenario/team.js";
import type { RunningTurn, SimulatedWorkspace } from "../world/workspace.js";

/**
 * A call's id is the note (a unique message body) that it carries, so its result shows whether that note was
 * acknowledged.
 */
interface ShellCall {
  id: string;
  command: string;
}

const MOVES = {
  answer: 8,
  answerByProcess: 1,
  sendBack: 5,
  escalate: 2,
  commission: 4,
  commissionAcrossBorder: 6,
  askAgain: 4,
  push: 3,
  readRule: 1,
  staySilent: 2,
  edit: 0,
  mend: 0,
};

/** The channels nest, and a round of the outermost can take dozens of sessions. */
const TARGETS = { persona: 12, low: 6, mid: 2, top: 1 };

/** What a persona does about its newest message. With no calls it ends its turn and says nothing. */
export function nextCalls({ workspace, session }: RunningTurn, newest: unknown): ShellCall[] {
  const { world, history } = workspace;
  const { chance, bias } = world;
  const served = history.session(session).thread;
  const commissions = history.commissionsOf(session);
  const isWaiting =
    commissions.some(({ open }) => open) || JSON.stringify(newest).includes("nxc reply: error");
  const call = (move: keyof typeof MOVES): ShellCall[] => {
    const id = world.note();
    const asked = commissions.length > 0 ? chance.pick(commissions).id : served;
    const command = lineFor(move, id, { workspace, served, asked });
    return command ? [{ id, command }] : [];
  };

  const work = (moves: (keyof typeof MOVES)[]) => (hasProject(bias) ? moves.flatMap(call) : []);

  if (world.faultsLeft <= 0) {
    if (isWaiting) return [];
    return [...work(["edit", "mend"]), ...call(bias === "rework" ? "sendBack" : "answer")];
  }
  if (bias === "deep") return commissions.length > 0 ? [] : call("commissionAcrossBorder");
  if (isWaiting && !chance.oneIn(3)) return [];
  const moves = {
    ...MOVES,
    ...(bias === "guarded" && { push: 30 }),
    ...(bias === "contended" && { commissionAcrossBorder: 30 }),
    ...(hasProject(bias) && { answer: 50 }),
    ...((workspace.setup.workspaces.length === 1 || bias === "machines") && {
      commissionAcrossBorder: 0,
    }),
  };
  const length = chance.pick([1, 1, 2]);
  return [
    ...work(chance.pick([[], ["edit"], ["edit"], ["mend", "edit"], ["edit", "mend"]])),
    ...Array.from({ length }, () => call(chance.weighted(moves))).flat(),
  ];
}

function lineFor(
  move: keyof typeof MOVES,
  note: string,
  { workspace, served, asked }: { workspace: SimulatedWorkspace; served: string; asked: string },
): string | undefined {
  const { chance } = workspace.world;
  const { workspaces } = workspace.setup;
  switch (move) {
    case "answer":
      return `nxc reply --thread ${served} ${note}`;
    case "answerByProcess":
      return `nxc reply --thread ${served} ${note} && true`;
    case "sendBack":
      return `nxc reply --thread ${served} ${note} --needs-rework`;
    case "escalate":
      return `nxc reply --thread ${served} ${note} --escalate`;
    case "commission":
      return `nxc send --to ${anyTarget(workspace)} ${note}`;
    case "commissionAcrossBorder": {
      const others = workspaces.filter((other) => other !== workspace);
      const { name, declared } = chance.pick(others.length > 0 ? others : workspaces);
      return `nxc send --to ${name}/${chance.pick(declared.catalogue.handles)} ${note}`;
    }
    case "askAgain":
      return `nxc reply --thread ${asked} ${note}${chance.oneIn(6) ? " --accept" : ""}`;
    case "push":
      return `git push origin ${note}`;
    case "readRule":
      return `nxs skills show ${chance.pick([BEFORE_PUSH, BEFORE_REPLY]).subject}`;
    case "edit":
      return `edit ${chance.weighted(FILES)} ${note}`;
    case "mend":
      return `mend with ${note}`;
    case "staySilent":
      return undefined;
  }
}

export function anyTarget({ world, declared: { catalogue } }: SimulatedWorkspace): string {
  if (hasProject(world.bias) && !world.chance.oneIn(4)) return "change";
  const target = world.chance.weighted(world.bias === "rework" ? { low: 3, mid: 1 } : TARGETS);
  return target === "persona" ? world.chance.pick(catalogue.handles) : target;
}
