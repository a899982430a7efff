import { nearest, TroupeError } from "@troupe/core";
import { admits, type Channel, type Profile } from "@troupe/declarations";
import { parseAddress } from "./border/address.js";
import type { Send } from "./commands.js";
import type { Catalogue, Draft } from "./draft.js";
import { checkBody, MAX_DEPTH } from "./limits.js";
import { askHandOver } from "./machines/transfer.js";
import { openThread } from "./open.js";
import { owesAnswer, sessionOf, threadOf } from "./queries.js";
import { hasMember, heightOf, stationsOf } from "./rounds/plan.js";
import { targetsOf } from "./rounds/step.js";
import type { Message, Party, Thread } from "./state.js";

/** Opens a thread: a person's is the root of a new operation, a session's hangs under its own. */
export function send(draft: Draft, { from, to, body, refs, machine }: Send): Message {
  const { catalogue } = draft.context;
  checkBody(body);
  const channel = catalogue.channel(to);
  const abroad = channel || catalogue.persona(to) ? undefined : parseAddress(to);
  if (channel) checkSomebodyAnswers(channel, from);
  else if (abroad) checkMayCross(from, abroad.workspace);
  else checkAdmitted(catalogue, findPersona(catalogue, to), from);
  const parent = from.kind === "session" ? parentFor(draft, from.session) : undefined;
  checkDepth((parent ? parent.depth + 1 : 0) + (channel ? heightOf(catalogue, channel) : 0));

  const id = openThread(draft, {
    parent,
    opener: from,
    to,
    subject: subjectOf(body),
    refs,
    elsewhere: abroad !== undefined || machine !== undefined,
    border: abroad && { workspace: abroad.workspace, side: "out" },
  });
  draft.attended = id;
  const message = draft.post({ thread: id, from, kind: "request", body });
  if (machine !== undefined) askHandOver(draft, from, id, machine);
  return message;
}

function checkMayCross(from: Party, workspace: string): void {
  if (from.kind === "session") return;
  const msg = `Only a persona commissions across workspaces. Go to ${workspace} and send from there.`;
  throw new TroupeError("refused", "role_not_admitted", msg);
}

export function findPersona(catalogue: Catalogue, handle: string): Profile {
  const persona = catalogue.persona(handle);
  if (persona) return persona;
  const names = [...catalogue.handles, ...catalogue.channels.map(({ name }) => name)];
  const guess = nearest(
    handle,
    names.filter((name) => name !== handle),
  );
  const remedy =
    names.length === 0
      ? "No team is declared here: run `nxs init`, or add .nxs-personas/<name>/SKILL.md."
      : `${guess ? `Did you mean "${guess}"? ` : ""}\`nxc list\` shows who is there.`;
  const problem = catalogue.channel(handle)
    ? `"${handle}" is a channel, not a persona.`
    : `Nobody is called "${handle}".`;
  throw new TroupeError("not_found", "no_such_persona", `${problem} ${remedy}`);
}

function checkSomebodyAnswers(channel: Channel, from: Party): void {
  if (stationsOf(channel).some((station) => targetsOf(channel, station, from).length > 0)) return;
  const msg = `You are the only member of "${channel.name}", so nobody would answer.`;
  throw new TroupeError("refused", "no_other_member", msg);
}

function checkAdmitted(catalogue: Catalogue, persona: Profile, from: Party): void {
  if (admits(persona, from.kind === "session" ? from.name : undefined)) return;
  const { humans, personas } = persona.addressable;
  const admitted = [
    ...(humans ? ["people"] : []),
    ...(personas === "all" ? ["personas"] : personas),
  ];
  const route = catalogue.channels.find((channel) => hasMember(catalogue, channel, persona.handle));
  const remedy = route
    ? `Reach it through the channel "${route.name}".`
    : "`nxc list` shows whom you may address.";
  throw new TroupeError(
    "refused",
    "not_addressable",
    `"${persona.handle}" takes direct messages from ${admitted.length > 0 ? `${admitted.join(", ")} only` : "nobody"} ` +
      `(nxs.addressable in ${persona.declaration.file}). ${remedy}`,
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
  return threadOf(state, session.thread);
}

function checkDepth(deepest: number): void {
  if (deepest < MAX_DEPTH) return;
  throw new TroupeError(
    "refused",
    "depth_limit",
    `This chain would pass the depth limit of ${MAX_DEPTH} threads. Do the work yourself, or escalate.`,
  );
}

const SUBJECT_LENGTH = 80;

export function subjectOf(body: string): string {
  const [line = ""] = body.trimStart().split("\n", 1);
  const characters = [...line.slice(0, 4 * SUBJECT_LENGTH).trimEnd()];
  if (characters.length <= SUBJECT_LENGTH) return characters.join("");
  return `${characters.slice(0, SUBJECT_LENGTH - 1).join("")}…`;
}
