import { type RuleBindings, type RuleGuard, runtimeKind, speaksAcp } from "@troupe/declarations";
import { type RuleVersion, unacknowledged } from "@troupe/registry";
import type { Catalogue } from "./catalogue/catalogue.js";
import { stepsAround } from "./catalogue/terms.js";
import type { AskForRules } from "./decision/commands.js";
import type { Draft } from "./decision/draft.js";
import { sessionOf, threadOf } from "./state/queries.js";
import type { Session, State } from "./state/state.js";

/** The menu and the guards of a session: its persona's, those of the steps it is at, and everybody's. */
export function bindingsOf(state: State, catalogue: Catalogue, session: Session) {
  const steps = stepsAround(state, catalogue, threadOf(state, session.thread));
  const sources: RuleBindings[] = [
    { guards: catalogue.guards },
    catalogue.persona(session.persona) ?? {},
  ];
  for (const { channel, step } of steps) sources.push(channel, step);
  return mergeBindings(sources);
}

export function mergeBindings(sources: readonly RuleBindings[]): Required<RuleBindings> {
  const merged: Required<RuleBindings> = { skills: [], guards: [] };
  for (const { skills, guards } of sources) {
    if (skills?.length) merged.skills = [...new Set([...merged.skills, ...skills])];
    if (guards?.length) merged.guards = [...merged.guards, ...guards];
  }
  return merged;
}

/** The subjects that these guards want read, and that the session's model has not seen yet. */
export function unreadSubjects(
  catalogue: Catalogue,
  session: Session,
  guards: readonly RuleGuard[],
): string[] {
  const required = guards.flatMap(({ subject }) => (subject ? versionOf(catalogue, subject) : []));
  const seen = session.readings.filter(({ counts }) => counts);
  return unacknowledged(required, seen).map(({ subject }) => subject);
}

const REPLY = "nxc reply";

/** Whether a guard holds the session's reply. If so, its rules are now due to be handed over. */
export function holdsReply(draft: Draft, session: Session): boolean {
  const { catalogue } = draft.context;
  const onReply = bindingsOf(draft.state, catalogue, session).guards.filter(
    ({ before }) => !before,
  );
  const subjects = unreadSubjects(catalogue, session, onReply);
  askForRules(draft, { session: session.id, subjects, via: "held", call: REPLY });
  return subjects.length > 0;
}

export function askForRules(draft: Draft, request: Omit<AskForRules, "type">): void {
  const { session, subjects, via, call } = request;
  for (const subject of subjects) draft.record({ type: "rule-due", session, subject, via, call });
  // Troupe cannot see a command runtime's requests, so a rule counts as read once a command has printed it.
  // The exception is an ACP agent's held call, which is not a command: the rule arrives in the call's result.
  const { catalogue } = draft.context;
  const persona = catalogue.persona(sessionOf(draft.state, session).persona);
  if (!persona || runtimeKind(persona) !== "command") return;
  const isHeldCall = via === "held" && call !== REPLY && speaksAcp(persona, catalogue.settings);
  if (isHeldCall) return;
  const { rulesDue } = sessionOf(draft.state, session);
  for (const due of rulesDue)
    if (subjects.includes(due.subject)) recordReading(draft, session, due, { seen: true });
}

/** The due rules are now in the session's transcript, so its next request carries them. */
export function handOverRules(draft: Draft, id: string): void {
  for (const due of sessionOf(draft.state, id).rulesDue) recordReading(draft, id, due);
}

function recordReading(
  draft: Draft,
  session: string,
  due: Session["rulesDue"][number],
  marks?: { seen: true },
): void {
  const { hash, text } = versionOf(draft.context.catalogue, due.subject);
  draft.record({ type: "rule-read", session, ...due, hash, body: text, ...marks });
}

function versionOf(catalogue: Catalogue, subject: string): RuleVersion & { text: string } {
  const rule = catalogue.rule?.(subject);
  if (!rule) throw new Error(`The rule ${subject} was not frozen with this operation`);
  return { subject, hash: rule.hash, text: rule.text };
}
