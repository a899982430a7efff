import type { Warning } from "@troupe/core";
import { checkAgent } from "./agents.js";
import { approve, askApproval } from "./approvals.js";
import { arrive } from "./border/arrive.js";
import {
  afterCrossing,
  afterLineCheck,
  checkBorder,
  closeBorder,
  markMissing,
} from "./border/end.js";
import { billFor } from "./budgets/limits.js";
import { refuseUncountable } from "./budgets/stop.js";
import type { Command } from "./decision/commands.js";
import { type Context, Draft } from "./decision/draft.js";
import { changedEffects, type EffectChanges } from "./effects.js";
import type { Fact } from "./facts/facts.js";
import { renew } from "./renew.js";
import { reply } from "./reply.js";
import { discard, finishJob, land } from "./rounds/jobs.js";
import { afterPreconditions } from "./rounds/preconditions.js";
import { checkTime } from "./rounds/time-outs.js";
import { askForRules, handOverRules } from "./rules.js";
import { send } from "./send.js";
import { settle } from "./settle.js";
import type { Message, State } from "./state/state.js";
import { withdraw } from "./threads/close.js";
import { steer } from "./threads/steer.js";
import { afterGitWork } from "./threads/worktree.js";
import { adopt, takeOver } from "./transfer.js";
import { endTurn, resume, startTurn } from "./turns.js";

export interface Decision {
  facts: Fact[];
  state: State;
  effects: EffectChanges;
  /** For each composed message, the ids of those whose bodies it holds. */
  quoted: ReadonlyMap<string, readonly string[]>;
  /** The caller's own message, if the command carried one and no guard held it. */
  message: Message | undefined;
  warnings: Warning[];
}

/**
 * What a command does to an operation, as data. A refusal is thrown. `state` is undefined only for a
 * person's `send` and a commission that arrives. A command from the host that repeats or comes late yields no facts.
 */
export function decide(state: State | undefined, command: Command, context: Context): Decision {
  const draft = new Draft(state, context);
  const message = carryOut(draft, command);
  // Starting a turn or recording usage cannot unblock anything, so there is nothing to settle.
  if (command.type !== "start-turn" && command.type !== "record-usage") settle(draft);
  if (command.type === "send") refuseUncountable(draft);
  const { facts, warnings, quoted } = draft;
  const effects = changedEffects(state, draft.state, context.catalogue);
  return { facts, state: draft.state, effects, quoted, message, warnings };
}

function carryOut(draft: Draft, command: Command): Message | undefined {
  checkAgent(command);
  switch (command.type) {
    case "send":
      return send(draft, command);
    case "reply":
      return reply(draft, command);
    case "steer":
      return steer(draft, command);
    case "deliver-steering":
      return void draft.record({ type: "steering-delivered", session: command.session });
    case "approve":
      return void approve(draft, command);
    case "ask-approval":
      return void askApproval(draft, command.session, command.call);
    case "use-approval":
      return void draft.record({ type: "approval-used", session: command.session });
    case "renew":
      return void renew(draft, command.from);
    case "resume":
      return void resume(draft, command.from, command.budget);
    case "withdraw":
      return void withdraw(draft, command.from, command.thread);
    case "land":
      return land(draft, command);
    case "discard":
      return void discard(draft, command.from);
    case "finish-job":
      return void finishJob(draft, command);
    case "report-work":
      return void command.facts.forEach((fact) => void afterGitWork(draft, fact));
    case "offer-lease":
      return undefined;
    case "preconditions-ran":
      return void afterPreconditions(draft, command);
    case "check-time":
      return void checkTime(draft, command);
    case "start-turn":
      return void startTurn(draft, command.session, command.turn);
    case "record-usage": {
      const { reported, ...request } = command;
      return void draft.record({
        bill: billFor(draft, command),
        ...request,
        type: "model-answered",
        ...(reported?.uncounted.length && { uncounted: reported.uncounted }),
      });
    }
    case "record-outage":
      return void draft.record({ ...command, type: "outage-changed" });
    case "record-compaction":
      return void draft.record({ ...command, type: "context-compacted" });
    case "ask-for-rules":
      return void askForRules(draft, command);
    case "hand-over-rules":
      return void handOverRules(draft, command.session);
    case "arrive":
      return void arrive(draft, command.workspace, command.passage);
    case "crossed":
      return void afterCrossing(draft, command.thread, command.number, command.refusal);
    case "check-border":
      return void checkBorder(draft, command.thread, command.lastSign);
    case "mark-missing":
      return void markMissing(draft, command.thread, command.missing);
    case "close-border":
      return void closeBorder(draft, command.thread, command.ending, command);
    case "line-checked":
      return void afterLineCheck(draft, command.deadlock);
    case "take-over":
      return void takeOver(draft, command.machine);
    case "adopt":
      return void adopt(draft, command.refusal);
    case "obey":
      draft.record({ type: "order-settled", order: command.order });
      return carryOut(draft, command.command);
    case "refuse-order":
      return void draft.record({ ...command, type: "order-settled" });
    case "end-turn":
      return void endTurn(draft, command);
  }
}
