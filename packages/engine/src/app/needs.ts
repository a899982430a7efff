import type { Session } from "@troupe/coordinator";
import { isAppName } from "@troupe/core";
import type { Catalogue } from "../team/catalogue.js";

/** What a session needs of an app, beyond what a host offers. */
export function lackedBy(offers: readonly string[], catalogue: Catalogue, session: Session) {
  // A turn that has answered only needs to be ended.
  if (session.role === "summary" || (session.phase === "running" && session.replied)) return [];
  return needsOf(catalogue, session.persona).filter((need) => !offers.includes(need));
}

function needsOf(catalogue: Catalogue, handle: string): string[] {
  const { runtime = "", tools = [], permissions } = catalogue.persona(handle) ?? {};
  const granted = permissions === "plan" ? [] : tools;
  return [
    ...[runtime].filter(isAppName).map((name) => `runtime ${name}`),
    ...granted.filter(isAppName).map((name) => `tool ${name}`),
  ];
}
