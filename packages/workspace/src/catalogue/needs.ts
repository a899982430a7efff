import { abilitiesOf } from "@troupe/composer";
import { modelOf, type Session, type State } from "@troupe/coordinator";
import { isAppName, onceEach, routeOf } from "@troupe/core";
import { modelUses, type Profile, reportsTokens } from "@troupe/declarations";
import type { Catalogue } from "./catalogue.js";

/** What a session needs of an app, beyond what a host offers. */
export function lackedBy(offers: readonly string[], catalogue: Catalogue, session: Session) {
  // A turn that has answered only needs to be ended.
  if (session.role === "summary" || (session.phase === "running" && session.replied)) return [];
  const persona = catalogue.persona(session.persona);
  return persona ? needsOf(persona).filter((need) => !offers.includes(need)) : [];
}

/** A tool or a runtime of an app, as a host offers it and a session needs it. */
export const offerOf = (kind: "runtime" | "tool") => (name: string) => `${kind} ${name}`;

const needsOf = onceEach((persona: Profile): string[] => {
  const { runtime = "", tools = [], permissions } = persona;
  const granted = permissions === "plan" ? [] : tools.filter(isAppName);
  return [
    ...[runtime].filter(isAppName).map(offerOf("runtime")),
    ...granted.filter((tool) => !abilitiesOf(persona).isDenied(tool)).map(offerOf("tool")),
  ];
});

/** Whether a session needs Anthropic's key. A provider, a command or an app has its own. */
export function sessionNeedsModel(catalogue: Catalogue, state: State, session: Session): boolean {
  const { settings } = catalogue;
  const asks =
    session.role === "summary" || reportsTokens(catalogue.persona(session.persona) ?? {});
  return asks && !(settings.providers && routeOf(settings, modelOf(catalogue, state, session)));
}

/** Like `sessionNeedsModel`, for anything that a message to this persona or channel starts. */
export function targetNeedsModel(catalogue: Catalogue, name: string): boolean {
  if (!catalogue.channel(name) && !catalogue.persona(name)) return true;
  return modelUses([name], catalogue).some(({ model }) => !routeOf(catalogue.settings, model));
}
