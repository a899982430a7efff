import type { ApprovalView, OperationView, ThreadStatus } from "@troupe/engine";
import { actionOf, rootOf } from "@troupe/engine/words";
import type { Text } from "../terminal/text.js";
import { cyan, yellow } from "../terminal/text.js";

/** What a command is for, and the command. */
export type Hint = readonly [purpose: string, command: string];

/** A name from somebody else's file stays one word when it is pasted into a shell. */
const asWord = (name: string) =>
  /^[\w.-]+$/.test(name) ? name : `'${name.replaceAll("'", "'\\''")}'`;

/** The commands that output tells people to type next. */
export const STEPS = {
  wait: (thread: string): Hint => ["Wait for the answer", `nxc wait --thread ${thread}`],
  status: (thread: string): Hint => ["See who is working", `nxc status --thread ${thread}`],
  read: (thread: string): Hint => ["Read the thread", `nxc threads show ${thread}`],
  approve: (id: string): Hint => ["Let it run", `nxc approve ${id}`],
  deny: (id: string): Hint => ["Or refuse it", `nxc deny ${id} "…"`],
  decide: (thread: string): Hint => ["Answer it", `nxc reply --thread ${thread} "…" --wait`],
  newRound: (thread: string): Hint => [
    "Start a new round",
    `nxc reply --thread ${thread} "…" --wait`,
  ],
  accept: (thread: string): Hint => [
    "Go on all the same",
    `nxc reply --thread ${thread} --accept "…" --wait`,
  ],
  restart: (thread: string): Hint => [
    "Or start a new round",
    `nxc reply --thread ${thread} --restart "…" --wait`,
  ],
  mend: (thread: string): Hint => [
    "Have the team mend it",
    `nxc reply --thread ${thread} "…" --wait`,
  ],
  release: (root: string): Hint => [
    "Or give up, and free the working copy",
    `nxc withdraw --thread ${root}`,
  ],
  resume: (thread: string): Hint => ["Once that is put right", `nxc resume --thread ${thread}`],
  consent: (thread: string): Hint => ["To continue it here", `nxc resume --thread ${thread}`],
  environment: (thread: string): Hint => [
    "To give it this shell's",
    `nxc resume --thread ${thread}`,
  ],
  credentials: (thread: string): Hint => [
    "Set ANTHROPIC_API_KEY, then",
    `nxc resume --thread ${thread}`,
  ],
  diff: (root: string): Hint => ["Read the change", `nxc diff --thread ${root}`],
  land: (root: string): Hint => ["Land it", `nxc land --thread ${root}`],
  merged: (root: string): Hint => ["Once it is merged and pulled", `nxc land --thread ${root}`],
  landAnyway: (root: string): Hint => [
    "Land it all the same",
    `nxc land --thread ${root} --accept`,
  ],
  landMended: (root: string): Hint => [
    "Or put it right yourself, then",
    `nxc land --thread ${root}`,
  ],
  whyNotLanded: (thread: string): Hint => [
    "Read why it has not landed",
    `nxc threads show ${thread}`,
  ],
  send: (to: string): Hint => ["Give someone work", `nxc send --to ${to} "…" --wait`],
  ask: (to: string): Hint => ["Ask one of your agents", `nxc send --to ${asWord(to)} "…" --wait`],
  all: (): Hint => ["See the ended ones", "nxc status --all"],
  followRun: (): Hint => ["Follow it", "nxf run --wait"],
  report: (): Hint => ["See what came of it, and what needs you", "nxc report"],
};

const painted = ([purpose, command]: Hint): Text => [`${purpose}: `, cyan(command)];

/** The same for the terminal. */
export const hints = Object.fromEntries(
  Object.entries(STEPS).map(([name, step]) => [name, (subject: string) => painted(step(subject))]),
) as { [Name in keyof typeof STEPS]: (...subject: Parameters<(typeof STEPS)[Name]>) => Text };

/** A budget's cause holds its own command, with the amounts, so it gets no hint. */
export function resumeSteps(thread: string, operation: OperationView): Hint[] {
  const needs = actionOf(operation, "resume")?.needs;
  if (!needs || needs === "a_budget") return [];
  return [STEPS[needs === "a_fix" ? "resume" : needs](thread)];
}

/** The ways to answer an escalation. */
export function decisionSteps(thread: ThreadStatus): Hint[] {
  const { thread_id: id } = thread;
  const reply = actionOf(thread, "reply");
  return [
    ...(actionOf(thread, "accept") ? [STEPS.accept(id)] : []),
    ...(reply ? [reply.new_round ? STEPS.newRound(id) : STEPS.decide(id)] : []),
    ...(actionOf(thread, "restart") ? [STEPS.restart(id)] : []),
  ];
}

/** A reply that has the team mend work that has failed, if the operation still takes one. */
export const mendSteps = (operation: OperationView): Hint[] =>
  actionOf(rootOf(operation), "reply") ? [STEPS.mend(operation.root)] : [];

/** The ways to try again after a landing has failed. */
function landAgainSteps(operation: OperationView): Hint[] {
  const mend = mendSteps(operation);
  const land = actionOf(operation, "land");
  if (!land) return mend;
  if (land.accept) return [...mend, STEPS.landAnyway(operation.root)];
  return [...mend, (mend.length > 0 ? STEPS.landMended : STEPS.land)(operation.root)];
}

/** What to do with a branch that waits for a person. */
export function branchSteps(operation: OperationView): Hint[] {
  const land = actionOf(operation, "land");
  if (!land) return [];
  const { root, open, threads } = operation;
  if (!open && operation.change?.pull_request) return [STEPS.merged(root)];
  const last = threads.at(-1);
  const isLanding = last?.target === "command" && last.to === "land";
  // An open operation shows the landing's answer as its question, with the ways to reply.
  const why = isLanding && !open ? [STEPS.whyNotLanded(last.thread_id)] : [];
  if (isLanding && last.needs_rework && !open) return [...why, ...landAgainSteps(operation)];
  return [
    ...(last?.escalated ? why : []),
    STEPS.diff(root),
    land.accept ? STEPS.landAnyway(root) : STEPS.land(root),
  ];
}

/** The input is shown whole, since that is what a person approves. */
export const approvalHints = (approvals: readonly ApprovalView[] = []): Text[] =>
  approvals.flatMap(({ approval, persona, tool, input }) => [
    yellow(`${persona} wants to call ${tool}: ${JSON.stringify(input)}`),
    hints.approve(approval),
    hints.deny(approval),
  ]);

export const resumeHints = (thread: string, operation: OperationView) =>
  resumeSteps(thread, operation).map(painted);
export const decisionHints = (thread: ThreadStatus) => decisionSteps(thread).map(painted);
export const landAgainHints = (operation: OperationView) => landAgainSteps(operation).map(painted);
export const branchHints = (operation: OperationView) => branchSteps(operation).map(painted);
