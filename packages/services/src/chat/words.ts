// The wording of views that the terminal and the dashboard share. It imports only types, so a page can load it.
import type {
  Activity,
  OperationAction,
  OperationView,
  RuleHandedOver,
  ThreadAction,
  ThreadStatus,
  ThreadSummary,
} from "./api.js";

export type Tone = "busy" | "waiting" | "queued" | "attention" | "failed" | "done" | "quiet";

export interface Words {
  tone: Tone;
  label: string;
}

const QUEUED = {
  a_slot: "queued for a free slot",
  a_host: "queued until a host starts",
  a_machine: "waiting for its machine to pick it up",
  credentials: "queued without a model key",
};

const OUTAGES: Record<string, string> = {
  model_rate_limited: "a rate limit",
  model_unreachable: "a failed connection",
};

/** What the persona or channel that serves a thread is doing. `nextTry` words an outage's end. */
export function activityWords(
  thread: ThreadStatus,
  operation: OperationView,
  nextTry: (until: string) => string,
): Words {
  const { activity } = thread;
  switch (activity.kind) {
    case "working":
      if (thread.target === "command")
        return { tone: "busy", label: thread.to === "run" ? "running" : "in the merge queue" };
      return { tone: "busy", label: thread.target === "channel" ? "summarizing" : "working" };
    case "preparing":
      if (operation.change?.worktree) return { tone: "busy", label: "saving its work" };
      return { tone: "busy", label: "preparing its worktree" };
    case "checking":
      return { tone: "busy", label: "checking preconditions" };
    case "queued": {
      const tone = activity.for === "credentials" ? "failed" : "queued";
      return { tone, label: queuedFor(activity, operation) };
    }
    case "stopping":
      return { tone: "queued", label: "stopping" };
    case "waiting": {
      const names = new Set(activity.on.map((id) => nameIn(operation, id)));
      return { tone: "waiting", label: `waiting for ${[...names].join(", ")}` };
    }
    case "across_border":
      if (thread.border?.state === "missing") {
        const label = "waiting for `nxs name` in the other workspace's new folder";
        return { tone: "attention", label };
      }
      return { tone: "waiting", label: "waiting for the other workspace" };
    case "outage": {
      const what = OUTAGES[activity.cause.code] ?? "an outage";
      return { tone: "attention", label: `waiting out ${what}, ${nextTry(activity.until)}` };
    }
    case "needs_decision": {
      const why = activity.out_of_passes ? "out of passes, " : "";
      return { tone: "attention", label: `${why}needs a decision from ${deciderOf(thread)}` };
    }
    case "needs_approval":
      return { tone: "attention", label: "needs a person's approval" };
    case "interrupted":
      return { tone: "failed", label: "interrupted" };
    case "done":
      return endingWords(thread);
  }
}

const deciderOf = ({ opener, refs }: ThreadSummary) =>
  opener === `schedule ${refs.schedule}` ? "a person" : opener;

/** Says that a round has used up its passes. Empty if it has not. */
export function passesWords(activity: Activity): string {
  if (activity.kind !== "needs_decision" || !activity.out_of_passes) return "";
  const { channel, step, max_passes: max } = activity.out_of_passes;
  return `The passes are used up: step ${step} of ${channel} still asks for rework after ${max} of ${max}.`;
}

/** Whom a thread was opened to. In a tree, a name alone does not tell a nested channel from a persona. */
export const addresseeWords = ({ to, target, parent }: ThreadSummary) =>
  target === "channel" && parent !== null ? `${to} (channel)` : to;

/**
 * A cause or a warning for a reader who has buttons to resume, withdraw and land. Causes are stored with
 * their commands. One with `--renew` stays, since only the command does that.
 */
export const withoutCommands = (msg: string): string =>
  msg
    .replace(/: `nxc resume [^`]*--budget-[^`]*`/g, " and resume")
    .replace(/`nxc resume(?: --thread \w+)?` continues/g, "Resuming continues")
    .replace(/`nxc land --thread \w+ --accept` lands/g, "Accepting that lands")
    .replace(
      /Read it with `nxc diff[^`]*`; `nxc land[^`]*` lands it/g,
      "Read its diff, and land it",
    )
    .replace(/(?:run )?`nxc (resume|withdraw|land)(?: --thread \w+)?`/g, "$1 it");

/** The one state in the operation's tree that matters most. */
export function operationWords(
  operation: OperationView,
  nextTry: (until: string) => string,
): Words {
  if (isBarred(operation)) return { tone: "failed", label: "will not start" };
  if (operation.interrupted) {
    const spent = ["budget_reached", "daily_budget_reached"].includes(operation.cause?.code ?? "");
    return { tone: "failed", label: spent ? "budget reached" : "interrupted" };
  }
  const working = operation.threads.filter(({ activity }) => activity.kind === "working");
  const [job] = working.filter(({ target }) => target === "command");
  if (job)
    return { tone: "busy", label: job.to === "run" ? `running ${job.step}` : "in the merge queue" };
  if (working.length > 0 && !operation.needs_decision) {
    const names = new Set(working.map(({ to }) => to));
    return { tone: "busy", label: `${[...names].join(", ")} working` };
  }
  const held = operation.threads.find(
    ({ activity }) => activity.kind !== "waiting" && activity.kind !== "done",
  );
  return activityWords(held ?? rootOf(operation), operation, nextTry);
}

export function endingWords(thread: ThreadSummary): Words {
  const { border, state, result } = thread;
  if (result === "failed") return { tone: "failed", label: "answered, but failed" };
  if (result === "accepted") return { tone: "attention", label: "accepted by a person" };
  if (border) return { tone: border.state === "completed" ? "done" : "quiet", label: border.state };
  if (state === "withdrawn") return { tone: "quiet", label: state };
  if (state === "stale") return { tone: "failed", label: "timed out" };
  if (thread.target === "command" && !thread.escalated) {
    if (thread.needs_rework)
      return { tone: "failed", label: thread.to === "run" ? "red" : "sent back" };
    return { tone: "done", label: thread.to === "run" ? "passed" : "done" };
  }
  if (thread.needs_rework) return { tone: "attention", label: "asked for rework" };
  if (thread.substituted) return { tone: "failed", label: "ended without answering" };
  if (thread.escalated) return { tone: "attention", label: "escalated" };
  return { tone: "done", label: state };
}

/** A thread's round, step and pass. A first round and a first pass are left out. */
export function placeInRound(
  { round, step, pass }: ThreadSummary,
  stepWords = (id: string) => id,
): string[] {
  return [
    ...(round && round > 1 ? [`round ${round}`] : []),
    ...(step ? [stepWords(step)] : []),
    ...(pass && pass > 1 ? [`pass ${pass}`] : []),
  ];
}

/** Empty for the root, which shares the operation's subject, and for a member, which shares its channel's. */
export const ownSubject = ({ parent, round, subject }: ThreadSummary) =>
  parent === null || round ? "" : subject;

export const rootOf = ({ threads }: OperationView) => threads[0] as ThreadStatus;

/** The action of this kind, if the view offers it. */
export function actionOf<
  Action extends OperationAction | ThreadAction,
  Kind extends Action["kind"],
>({ actions }: { actions: Action[] }, kind: Kind) {
  return actions.find((action): action is Extract<Action, { kind: Kind }> => action.kind === kind);
}

/** Whether this is the name under which the engine runs a channel's rounds and summarizes them. */
export const isChannelName = (name: string) => name === "__channel__";

/** Whether a guard held the call whose result carries these rules, so that it did not run. */
export const wasHeld = (rules: readonly RuleHandedOver[]) =>
  rules.some(({ via }) => via === "held");

/** Transcripts stay on the machine that ran the session. */
export const hasTranscripts = ({ machine }: OperationView) => machine?.here !== false;

export const lacksKey = ({ threads }: Pick<OperationView, "threads">) =>
  threads.some(({ activity }) => activity.kind === "queued" && activity.for === "credentials");

/** This machine owns it but will never run it: part of it came from a machine not trusted at the time. */
export const isBarred = ({
  open,
  untrusted,
  machine,
}: Pick<OperationView, "open" | "untrusted" | "machine">) =>
  Boolean(open && untrusted && machine?.here);

function queuedFor(activity: Activity & { kind: "queued" }, operation: OperationView): string {
  if (activity.for === "an_app") {
    return `queued for an app with the ${activity.needs.join(" and the ")}`;
  }
  if (activity.for !== "the_working_copy") return QUEUED[activity.for];
  const queue = operation.working_tree_queue;
  const place = queue ? `, number ${queue.place} in line behind its holder ${queue.holder}` : "";
  const where = activity.behind ? `, behind ${nameIn(operation, activity.behind)}` : place;
  return `queued for the working copy${where}`;
}

function nameIn({ threads }: OperationView, id: string): string {
  const thread = threads.find(({ thread_id }) => thread_id === id);
  return thread ? addresseeWords(thread) : id;
}

/** What has sent the work back so far, such as "after 2 red checks and 1 conflict". Empty if nothing has. */
export function setbackWords({ threads, checks }: OperationView): string {
  const verdicts = threads.filter(({ needs_rework, step }) => needs_rework && step !== null);
  const jobs = verdicts.filter(({ target }) => target === "command");
  const red = checks.filter(({ exit_code }) => exit_code !== 0).length;
  const landings = threads.filter(
    ({ target, to, needs_rework }) => target === "command" && to === "land" && needs_rework,
  );
  // A landing is sent back for a red check or else for a conflict.
  const redInQueue = Math.max(0, red - jobs.filter(({ to }) => to === "run").length);
  const counts: [number, string][] = [
    [red, "red check"],
    [landings.length - redInQueue, "conflict"],
    [verdicts.length - jobs.length, "rework request"],
  ];
  const said = counts.flatMap(([n, noun]) => (n > 0 ? `${n} ${noun}${n > 1 ? "s" : ""}` : []));
  return said.length > 0 ? `after ${said.join(" and ")}` : "";
}

/** An operation that moves on by itself is named by its step, which outlasts the short waits around it. */
function stageWords(operation: OperationView): string {
  const { tone, label } = operationWords(operation, (until) => `next try at ${until}`);
  const step = operation.threads.findLast(({ parent }) => parent === operation.root)?.step;
  const isMoving = tone === "busy" || tone === "done" || label === QUEUED.a_slot;
  return operation.open && isMoving && step ? `at step ${step}` : label;
}

/** The open question. `reword` is for one that a command asked: a persona's stays as it was written. */
export function questionWords(operation: OperationView, reword: (msg: string) => string): string {
  const { activity } = rootOf(operation);
  if (activity.kind !== "needs_decision") return "";
  const byCommand = operation.threads.at(-1)?.target === "command";
  return byCommand ? reword(activity.question) : activity.question;
}

/** What an operation is doing, why it stands still or how it ended, in one line. `reword` is for a cause. */
export function outcomeWords(operation: OperationView, reword = (msg: string) => msg): string {
  const { activity } = rootOf(operation);
  const { cause, open, result, reasons, change } = operation;
  if (activity.kind === "needs_decision")
    return [passesWords(activity), questionWords(operation, reword)].filter(Boolean).join(" ");
  const [call] = operation.approvals;
  if (call) return `${call.persona} needs your approval to call ${call.tool}.`;
  if (cause) return reword(cause.msg);
  const withSetbacks = (words: string) =>
    [words, setbackWords(operation)].filter(Boolean).join(", ");
  if (open || !result) return withSetbacks(stageWords(operation));
  const place = change?.landed
    ? `landed on ${change.base} as ${change.landed.slice(0, 10)}`
    : change?.has_branch
      ? change.pull_request
        ? `in the pull request ${change.pull_request}`
        : `on the branch ${change.branch}`
      : change
        ? "no change kept"
        : "answered";
  return result === "succeeded"
    ? withSetbacks(place)
    : `${result}, ${place}: ${reasons.map(({ msg }) => msg).join(" ")}`;
}
