import type { Host } from "../host/host.js";
import { linkToHost } from "../host/link.js";
import { catchUp } from "./drive.js";
import { findInstance } from "./instances.js";

/** For the host: takes in a persona's answer, and runs the chain that follows it. */
export async function takeAnswer(host: Host, id: string, signal: AbortSignal): Promise<void> {
  const { site } = host;
  const link = linkToHost(site, { host, launch() {}, close: async () => {} });
  // Whatever follows is done in the name of whoever set the instance moving, never in this one.
  const caller = { kind: "person", name: "__host__", chosen: false } as const;
  await catchUp({ site, caller, host: link, options: {} }, findInstance(site, id), signal);
}
