import { nearest, TroupeError } from "@troupe/core";
import { admits, type Profile } from "@troupe/declarations";
import type { Send } from "./commands.js";
import type { Catalogue, Draft } from "./draft.js";
import { checkBody, MAX_DEPTH } from "./limits.js";
import { owesAnswer, sessionOf, threadOf } from "./queries.js";
import type { Message, Party, Thread } from "./state.js";

/** Opens a thread: a person's is the root of a new operation, a session's hangs under its own. */
export function send(draft: Draft, { from, to, body, refs }: Send): Message {
  const { ids, catalogue } = draft.context;
  checkBody(body);
  const persona = findPersona(catalogue, to);
  checkAdmitted(persona, from);
  const parent = from.kind === "session" ? parentFor(draft, from.session) : undefined;

  const id = ids("thread");
  const session = ids("session");
  if (!parent) draft.record({ type: "operation-opened", id, catalogue: catalogue.hash });
  draft.record({
    type: "thread-opened",
    thread: {
      id,
      parent: parent?.id ?? null,
      depth: parent ? parent.depth + 1 : 0,
      opener: from,
      to,
      session,
      subject: subjectOf(body),
      refs,
    },
  });
  const declaration = persona.declaration.hash;
  draft.record({ type: "session-opened", session, persona: to, thread: id, declaration });
  return draft.post({ thread: id, from, kind: "request", body });
}

export function findPersona(catalogue: Catalogue, handle: string): Profile {
  const persona = catalogue.persona(handle);
  if (persona) return persona;
  const guess = nearest(handle, catalogue.handles);
  const remedy =
    catalogue.handles.length === 0
      ? "Nobody is declared here: add .nxs-personas/<name>/SKILL.md."
      : `${guess ? `Did you mean "${guess}"? ` : ""}\`nxc list\` shows who is there.`;
  throw new TroupeError("not_found", "no_such_persona", `Nobody is called "${handle}". ${remedy}`);
}

function checkAdmitted(persona: Profile, from: Party): void {
  if (admits(persona, from.kind === "session" ? from.name : undefined)) return;
  const { humans, personas } = persona.addressable;
  const admitted = [
    ...(humans ? ["people"] : []),
    ...(personas === "all" ? ["personas"] : personas),
  ];
  throw new TroupeError(
    "refused",
    "not_addressable",
    `"${persona.handle}" takes direct messages from ${admitted.length > 0 ? `${admitted.join(", ")} only` : "nobody"} ` +
      `(nxs.addressable in ${persona.declaration.file}). \`nxc list\` shows whom you may address.`,
  );
}

function parentFor({ state }: Draft, sender: string): Thread {
  const session = sessionOf(state, sender);
  if (!owesAnswer(state, session)) {
    throw new TroupeError(
      "refused",
      "turn_over",
      `Your reply in thread ${session.thread} ended your turn, so you cannot commission anyone now.`,
    );
  }
  const parent = threadOf(state, session.thread);
  if (parent.depth + 1 >= MAX_DEPTH) {
    throw new TroupeError(
      "refused",
      "depth_limit",
      `This chain has reached the depth limit of ${MAX_DEPTH} threads. Do the work yourself, or escalate.`,
    );
  }
  return parent;
}

const SUBJECT_LENGTH = 80;

function subjectOf(body: string): string {
  const [line = ""] = body.trimStart().split("\n", 1);
  const characters = [...line.slice(0, 4 * SUBJECT_LENGTH).trimEnd()];
  if (characters.length <= SUBJECT_LENGTH) return characters.join("");
  return `${characters.slice(0, SUBJECT_LENGTH - 1).join("")}…`;
}
