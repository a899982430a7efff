import type { RegistryLoad } from "../api/rules.js";
import { schemaProblems } from "../workflows/schema-problems.js";
import type { Call } from "../workspace/call.js";
import { hasRegistry, reloadRegistry } from "./registry.js";

/** The stream in which reloads are logged. */
export const GATEWAY = "gateway";

/** A first load changes nothing that anybody has seen, so it is not logged. */
export async function reload(call: Call): Promise<RegistryLoad> {
  const { site, caller } = call;
  const replaces = hasRegistry(call);
  const registry = await reloadRegistry(call);
  const { file, rules, workflows } = registry;
  const diagnostics = [...registry.diagnostics, ...(await schemaProblems(registry))];
  const loaded = { file, rules: rules.size, workflows: workflows.size };
  if (replaces) {
    const fact = { type: "config.reloaded", ...loaded };
    const event = { id: site.ids("event"), stream: GATEWAY, author: caller.name, fact };
    site.write(({ log }) => log.append({ ...event, at: site.clock.now() }));
  }
  return { ...loaded, diagnostics };
}
