import type { RegistryLoad } from "../api/rules.js";
import { reload as reloadRules } from "../rules/read.js";
import type { Call } from "../workspace/call.js";

/** The stream in which reloads are logged. */
export const GATEWAY = "gateway";

export async function reload(call: Call): Promise<RegistryLoad> {
  const { site, caller } = call;
  const load = await reloadRules(call);
  const { file, rules, workflows } = load;
  const fact = { type: "config.reloaded", file, rules, workflows };
  const event = { id: site.ids("event"), stream: GATEWAY, author: caller.name, fact };
  site.write(({ log }) => log.append({ ...event, at: site.clock.now() }));
  return load;
}
