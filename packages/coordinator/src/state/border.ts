import { RecordMap } from "./record-map.js";
import type { Border, Chain, Ending, Message, MessageKind, State, Thread } from "./state.js";

/** One transfer from one workspace to the other. It is signed as a whole. */
export interface Passage {
  thread: string;
  number: number;
  /** The commissioner's handle and the thread's depth, as the commissioning coordinator knows them. */
  role: string;
  depth: number;
  chain: Chain;
  /** The handle of the persona that serves. */
  persona: string;
  content:
    | {
        kind: MessageKind;
        body: string;
        substituted: boolean;
        /** For an answer that left no request unread: how many crossings its side had received. */
        settles: number | null;
        /** The answer's verdict. Omitted unless true, so that an earlier release can still read the other passages. */
        needsRework?: true;
      }
    | { kind: "working" }
    | ({ kind: "end" } & Ending);
}

/** The parts of `owner/repo/handle`, or undefined for a name inside this workspace. */
export function parseAddress(address: string): { workspace: string; handle: string } | undefined {
  const [, workspace, handle] = /^([^\s/]+\/[^\s/]+)\/([^\s/]+)$/.exec(address) ?? [];
  return workspace && handle ? { workspace, handle } : undefined;
}

export type BorderState =
  "submitted" | "working" | "input-required" | "missing" | "completed" | "rejected" | "canceled";

export const SILENCE_MS = 2 * 60 * 60 * 1000;

export function borderOf({ id, border }: Thread): Border {
  if (!border) throw new Error(`Thread ${id} does not cross a border`);
  return border;
}

export function borderStateOf(thread: Thread): BorderState {
  const { ending, working, side, missing } = borderOf(thread);
  if (missing && isPending(thread)) return "missing";
  // The serving side reports its ending even if it has answered, since the commissioner may never have received that.
  if (ending && side === "in") return ending.as;
  if (thread.state === "open") return working ? "working" : "submitted";
  if (thread.state === "answered") return thread.escalated ? "input-required" : "completed";
  return ending?.as ?? "canceled";
}

/** Whether one side still waits for the other. */
export function isUnderWay({ border, state, escalated }: Thread): boolean {
  return !!border && (state === "open" || escalated);
}

/** Whether the two sides still have something to say to each other. */
export function isPending(thread: Thread): boolean {
  const { ending, outgoing } = borderOf(thread);
  return !ending && (isUnderWay(thread) || outgoing.length > 0);
}

export const borderThreads = RecordMap.where<Thread>(({ border }) => border !== null);

export function isCrossing(state: State): boolean {
  return borderThreads(state.threads).some(({ border }) => border?.outgoing.length);
}

/** Whether the operation waits for a workspace that cannot be found. */
export function isStranded(state: State): boolean {
  return borderThreads(state.threads).some(({ border }) => border?.missing);
}

/** Whether it is the other workspace's turn to write in the thread. */
export function waitsForOtherSide({ border, state, escalated }: Thread): boolean {
  return !!border && (border.side === "out" ? state === "open" : escalated);
}

/**
 * The earliest time at which silence cancels the thread. The waiting side runs this timer, and so does a
 * serving side that cannot find its commissioner.
 */
export function silenceEndsAt(thread: Thread): number | undefined {
  const { border, state, since } = thread;
  if (!border || (state !== "open" && !waitsForOtherSide(thread))) return undefined;
  return Math.max(since, border.lastSign) + SILENCE_MS;
}

/** What is to cross next in a thread, if anything. */
export function nextPassage(
  state: State,
  thread: Thread,
  message: (id: string) => Message,
): Passage | undefined {
  const { outgoing, side, workspace } = borderOf(thread);
  const [next] = outgoing;
  if (!next) return undefined;
  const handleIn = (address: string) => address.slice(`${workspace}/`.length);
  const head = {
    thread: thread.id,
    number: next.number,
    role: side === "out" ? thread.opener.name : handleIn(thread.opener.name),
    depth: thread.depth,
    chain: state.operation.chain,
    persona: side === "out" ? handleIn(thread.to) : thread.to,
  };
  if (next.kind === "working") return { ...head, content: { kind: next.kind } };
  if (next.kind === "end") {
    return { ...head, content: { kind: next.kind, as: next.as, cause: next.cause } };
  }
  const { kind, body, substituted, needsRework } = message(next.message);
  const verdict = needsRework ? { needsRework } : {};
  return { ...head, content: { kind, body, substituted, settles: next.settles, ...verdict } };
}
