import { TroupeError } from "@troupe/core";
import { stepOf, wantsWorktree } from "./catalogue/steps.js";
import type { Draft } from "./decision/draft.js";
import { busySessions, rootOf } from "./state/queries.js";
import type { Party } from "./state/state.js";

/** Switches the operation to the declarations in the draft's context. A running turn restarts on them. */
export function renew(draft: Draft, from: Party): void {
  if (from.kind !== "person") {
    throw new TroupeError("refused", "people_only", "Only a person may renew an operation.");
  }
  const [missing] = missingParts(draft);
  if (missing) {
    const msg = `The operation has used ${missing}, which is no longer declared. Nothing was changed. Declare it again, or withdraw the operation and send anew.`;
    throw new TroupeError("refused", "cannot_renew", msg);
  }
  const { to } = rootOf(draft.state);
  if (!draft.state.operation.worktree && wantsWorktree(draft.context.catalogue, to)) {
    const msg = `${to} now works in a worktree, and this operation's work lies in the shared working copy. Nothing was changed. Withdraw the operation and send anew.`;
    throw new TroupeError("refused", "cannot_renew", msg);
  }
  draft.record({ type: "declarations-renewed", catalogue: draft.context.catalogue.hash });
  for (const { id, phase, replied } of busySessions(draft.state.sessions)) {
    if (phase === "running" && !replied) draft.record({ type: "turn-queued", session: id });
  }
}

function* missingParts({ state, context: { catalogue } }: Draft) {
  for (const { target, to, session, round, member, parent } of state.threads.values()) {
    if (session && !catalogue.persona(to)) yield `the persona ${to}`;
    if (target === "channel" && !catalogue.channel(to)) yield `the channel ${to}`;
    const above = member && state.threads.get(parent ?? "");
    const steps = [above && [above.to, member.step], round?.entry.step && [to, round.entry.step]];
    for (const [name = "", step = ""] of steps.filter((it) => !!it)) {
      const channel = catalogue.channel(name);
      if (channel && !stepOf(channel, step)) yield `the step ${step} of ${name}`;
    }
    // A sequential round tracks its position by index, so if members have shifted it would skip one or ask one twice.
    const around = above && catalogue.channel(above.to);
    const isInLine = around?.flow === "sequential" && around.steps.length === 0;
    if (
      isInLine &&
      above?.round?.number === member?.round &&
      around.members[Number(member?.step)] !== to
    )
      yield `${to} as member ${Number(member?.step) + 1} of ${around.name}`;
  }
}
