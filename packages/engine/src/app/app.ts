import type { ExtraTool } from "@troupe/runtime";
import type { Runtime, SessionContext } from "../api/app.js";

/** What the app that embeds this process brings, under the names that declarations use. */
export interface App {
  tools: ReadonlyMap<string, ToolFor>;
  runtimes: ReadonlyMap<string, Runtime>;
}

/** A tool as one session has it. */
export type ToolFor = (caller: Omit<SessionContext, "signal">) => ExtraTool;

export const NO_APP: App = { tools: new Map(), runtimes: new Map() };

/** All that an app brings, in the words of `needsOf`. */
export function offersOf({ tools, runtimes }: App): string[] {
  return [
    ...[...runtimes.keys()].map((name) => `runtime ${name}`),
    ...[...tools.keys()].map((name) => `tool ${name}`),
  ];
}
