import { awaitingApproval, type State, sessionOfApproval } from "@troupe/coordinator";
import { TroupeError, timeText } from "@troupe/core";
import { actingAs, catalogueOf, checkPerson, partyOf } from "@troupe/workspace";
import { maskerOf } from "../calls/callers.js";
import type { ApprovalRequest, ApprovalView, Decided } from "./api.js";
import type { Sender } from "./context.js";
import { type Outcome, onceAnywhere, submit } from "./submit.js";

const LONGEST_NOTE = 10_000;

export const approvalsOf = (state: State): ApprovalView[] =>
  awaitingApproval(state).map(({ approval: { id, tool, input }, persona, thread, since }) => ({
    approval: id,
    thread_id: thread,
    persona,
    tool,
    input: JSON.parse(input),
    since: timeText(since),
  }));

/** Gives `approve` or `deny`. */
export const decideCall =
  (approved: boolean) => async (given: Sender, request: ApprovalRequest) => {
    checkPerson(given.caller, "decide on a call");
    const sender = { ...given, caller: actingAs(given.caller, request.actor) };
    return onceAnywhere<Decided>(sender, `approved: ${approved}`, request, (outcome) =>
      decide(sender, request, approved, outcome),
    );
  };

async function decide(
  sender: Sender,
  { approval, note }: ApprovalRequest,
  approved: boolean,
  { keep, order }: Outcome<Decided>,
) {
  const { storage, caller, routing } = sender;
  const operation = storage.store.operations.ofSession(sessionOfApproval(approval));
  if (operation === undefined) {
    const msg = `There is no approval ${JSON.stringify(approval)}. \`nxc status\` shows the calls that wait.`;
    throw new TroupeError("not_found", "no_such_approval", msg);
  }
  if (note !== undefined && (typeof note !== "string" || note.length > LONGEST_NOTE)) {
    const msg = `A note is a text of up to ${LONGEST_NOTE} characters. Nothing was decided.`;
    throw new TroupeError("validation", "invalid_note", msg);
  }
  const route = await routing.routeFor({ thread: operation });
  const catalogue = catalogueOf(storage, operation);
  const from = partyOf(caller, catalogue);
  const masked = note && maskerOf(sender, catalogue.settings).mask(note);
  const command = { type: "approve", from, approval, approved, note: masked || undefined } as const;
  const decided = { approval, thread_id: operation, approved, warnings: route.warnings };
  if (route.by === "order") return order(operation, command, decided);
  await submit(sender, operation, command, { onDecided: () => keep(decided) });
  return decided;
}
