import { basename } from "node:path";
import type { Run } from "@troupe/board";
import type { Fact, State } from "@troupe/coordinator";
import {
  awaitingApproval,
  evolve,
  interruptedSessions,
  needsDecision,
  resultOf,
  rootOf,
} from "@troupe/coordinator";
import { count, escapeControls, oneLine, timeText } from "@troupe/core";
import type { ScheduleFact } from "@troupe/schedules";
import type { Event, Milestone } from "@troupe/store";
import { catalogueOfState, type Storage } from "@troupe/workspace";
import { questionOf } from "../chat/activity.js";
import type { NotifyEvent } from "./api.js";

const REMEMBERED = 256;
const [LONGEST_SUBJECT, LONGEST_DETAIL] = [80, 300];

type Told = Omit<NotifyEvent, "id" | "at">;

const causeOf = (state: State | undefined) =>
  state && (interruptedSessions(state)[0]?.cause ?? state.operation.worktree?.failure);

/** Turns the log's milestones into events. Each uses the state at its own time, so it reads the same whenever read. */
export class EventReader {
  /** Each operation's state at the position last asked for, so that reading forward reads no event twice. */
  readonly #known = new Map<string, { seq: number; id: string; state: State }>();

  constructor(readonly storage: Storage) {}

  /** Undefined if there is nothing to tell. */
  eventOf(milestone: Milestone): NotifyEvent | undefined {
    const told = this.storage.store.read(() => this.#tell(milestone));
    if (!told) return undefined;
    const { type, thread_id, result } = told;
    const text = withoutMentions(`${basename(this.storage.root)}: ${told.text}`);
    return { id: milestone.id, type, at: timeText(milestone.at), thread_id, result, text };
  }

  #tell(milestone: Milestone): Told | undefined {
    const { store } = this.storage;
    const { type, stream, seq } = milestone;
    if (type === "run-ended") return this.#runEnded(milestone);
    if (type === "time-held") return this.#timeHeld(milestone);
    const isInterruption = type === "turn-interrupted" || type === "worktree-failed";
    const wasStopped = isInterruption && causeOf(this.#stateAt(stream, seq - 1));
    const asking = type === "turn-interrupted" ? this.#newlyAsking(stream, seq) : undefined;
    // One cause often stops a whole round, and that is told once.
    if (wasStopped && !asking) return undefined;
    const state = this.#stateAt(stream, isInterruption ? seq : store.log.endOfCommit(milestone));
    if (!state) return undefined;
    const root = rootOf(state);
    const told = (type: Told["type"], what: string, detail = "", result: Told["result"] = null) => {
      const text = `"${oneLine(root.subject, LONGEST_SUBJECT)}" (${root.to}, ${stream}) ${what}. ${oneLine(detail, LONGEST_DETAIL)}`;
      return { type, thread_id: stream, result, text };
    };

    if (asking) {
      const { id, tool, input } = asking.approval;
      return told(
        "needs_decision",
        `needs the approval ${id}`,
        `${asking.persona} wants to call ${tool}: ${input}`,
      );
    }
    if (isInterruption) {
      const cause = causeOf(state);
      return cause ? told("interrupted", "is interrupted", cause.msg) : undefined;
    }
    if (type === "message-posted") {
      if (!needsDecision(state)) return undefined;
      return told("needs_decision", "needs a decision", questionOf(store, state, root));
    }
    if (root.rejection) return told("finished", "was turned away", root.rejection.msg);
    const { result, reasons } = resultOf(state, catalogueOfState(store, state));
    const unanswered = root.state === "withdrawn" ? "was withdrawn" : "has ended without an answer";
    const ending = result === "accepted" ? "has ended, accepted by a person" : `has ${result}`;
    const detail = reasons.map(({ msg }) => msg).join(" ");
    return told("finished", result ? ending : unanswered, detail, result);
  }

  #newlyAsking(operation: string, seq: number) {
    const [before = [], after = []] = [seq - 1, seq].map((at) => {
      const state = this.#stateAt(operation, at);
      return state && awaitingApproval(state);
    });
    return after.find(({ id }) => !before.some((it) => it.id === id));
  }

  #runEnded({ stream, seq }: Milestone): Told {
    const { store } = this.storage;
    const { to, stopped } = store.runs.get(stream) as Run;
    const items = store.runs.itemsOf(stream);
    const passed = items.filter(({ operation }) => {
      const state = this.#stateAt(operation, seq);
      if (!state || state.operation.open) return false;
      const { result } = resultOf(state, catalogueOfState(store, state));
      return result === "succeeded" || result === "accepted";
    }).length;
    const isClean = passed === items.length && (!stopped || stopped.code === "stopped");
    return {
      type: "run_finished",
      thread_id: null,
      result: isClean ? "succeeded" : "failed",
      text: `The run of the board (${to}) has ended, and closed ${passed} of ${count(items.length, "item")} taken. ${oneLine(stopped?.msg ?? "", LONGEST_DETAIL)}`,
    };
  }

  #timeHeld({ stream, seq }: Milestone): Told {
    const [event] = this.storage.store.log.between(stream, seq - 1, seq);
    const { name, cause } = (event as Event).fact as Extract<ScheduleFact, { type: "time-held" }>;
    const text = `The schedule "${name}" cannot fire. ${oneLine(cause.msg, LONGEST_DETAIL)}`;
    return { type: "interrupted", thread_id: null, result: null, text };
  }

  #stateAt(operation: string, seq: number): State | undefined {
    const { log } = this.storage.store;
    const last = this.#known.get(operation);
    this.#known.delete(operation);
    let known = last && last.seq <= seq ? last : undefined;
    const events = log.between(operation, known?.seq ?? 0, seq);
    // A take-over has replaced the history that was read.
    if (known && events[0]?.previous && events[0].previous !== known.id)
      return this.#stateAt(operation, seq);
    for (const { seq, id, fact, at } of events)
      known = { seq, id, state: evolve(known?.state, fact as Fact, at) };
    if (known) this.#known.set(operation, known);
    const [oldest] = this.#known.keys();
    if (oldest && this.#known.size > REMEMBERED) this.#known.delete(oldest);
    return known?.state;
  }
}

const LOOKALIKES: Record<string, string> = { "@": "＠", "<": "‹", ">": "›", "&": "＆" };

/**
 * Chat services mention with `@name` or with a tag in angle brackets, and some decode entities first.
 * Each escapes in its own way, so the signs are replaced by others that look like them.
 */
function withoutMentions(text: string): string {
  return escapeControls(oneLine(text)).replace(
    /[@<>]|&(?=#|\w+;)/g,
    (sign) => LOOKALIKES[sign] ?? "",
  );
}
