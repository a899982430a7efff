import { TroupeError } from "@troupe/core";
import type { Profile } from "@troupe/declarations";
import type { Draft } from "../decision/draft.js";
import type { Passage } from "../state/border.js";
import { threadOf } from "../state/queries.js";
import type { Party, Thread } from "../state/state.js";
import { checkBody, MAX_DEPTH, openThread, subjectOf } from "../threads/open.js";
import { endBorder } from "./end.js";

/** Takes in what another workspace sent. A passage that arrives twice changes nothing. */
export function arrive(draft: Draft, workspace: string, passage: Passage): void {
  if (!draft.isOpened) admit(draft, workspace, passage);
  const thread = threadOf(draft.state, passage.thread);
  const { border } = thread;
  const { number, content } = passage;
  if (border?.workspace !== workspace) throw misfit(passage, `is not shared with ${workspace}`);
  if (number <= border.received) return;
  if (number > border.received + 1) throw misfit(passage, "has missed a message before this one");
  const wanted =
    border.side === "in" ? ["request", "end"] : ["answer", "escalation", "working", "end"];
  if (!wanted.includes(content.kind)) throw misfit(passage, `takes no ${content.kind} from there`);

  // If the other side could not be told that the thread ended, refuse its message, or it would count as delivered.
  if (border.ending && border.outgoing.length === 0 && content.kind !== "end") {
    throw new TroupeError("refused", border.ending.cause.code, border.ending.cause.msg);
  }

  const working = content.kind === "working";
  const settles = "settles" in content && content.settles === border.sent;
  draft.record({ type: "crossing-received", thread: thread.id, number, working, settles });
  if (border.ending || content.kind === "working") return;
  if (content.kind === "end") {
    endBorder(draft, thread, { as: content.as, cause: content.cause }, { tell: false });
    return;
  }
  const { kind, body, substituted, needsRework = false } = content;
  checkBody(body);
  if (!draft.state.operation.open) draft.record({ type: "operation-reopened" });
  draft.post({ thread: thread.id, from: otherParty(thread), kind, body, substituted, needsRework });
}

/** Opens the operation that serves a commission from outside. */
function admit(draft: Draft, workspace: string, passage: Passage): void {
  const { thread: id, role, depth, chain, persona: to, content } = passage;
  if (passage.number !== 1 || content.kind !== "request")
    throw misfit(passage, "is not known here");
  const persona = draft.context.catalogue.persona(to);
  if (!persona) {
    throw new TroupeError("not_found", "no_such_persona", `No persona there is called "${to}".`);
  }
  if (!admitsFromOutside(persona, workspace, role)) {
    const msg = `"${to}" does not list ${workspace}/${role} under nxs.addressable.external.`;
    throw new TroupeError("refused", "role_not_admitted", msg);
  }
  if (depth >= MAX_DEPTH) {
    const msg = `This chain would pass the depth limit of ${MAX_DEPTH} threads.`;
    throw new TroupeError("refused", "depth_limit", msg);
  }
  openThread(draft, {
    parent: undefined,
    opener: { kind: "foreign", name: `${workspace}/${role}` },
    to,
    subject: subjectOf(content.body),
    refs: {},
    border: { workspace, side: "in" },
    inherited: { id, depth, chain },
  });
}

function otherParty({ opener, to }: Thread): Party {
  return opener.kind === "foreign" ? opener : { kind: "foreign", name: to };
}

function misfit({ thread }: Passage, problem: string): TroupeError {
  return new TroupeError("conflict", "bad_crossing", `Thread ${thread} ${problem}.`);
}

function admitsFromOutside({ addressable }: Profile, workspace: string, role: string) {
  return [`${workspace}/${role}`, `*/${role}`].some((name) => addressable.external.includes(name));
}
