import { abilitiesOf } from "@troupe/composer";
import { findPersona } from "@troupe/coordinator";
import type { Persona } from "@troupe/declarations";
import { catalogueFor } from "../team/read.js";
import type { Call } from "../workspace/call.js";

/** Whether the caller can run a command. A person can run them all. */
export async function commandsOf(call: Call): Promise<(command: string) => boolean> {
  if (call.caller.kind === "person") return () => true;
  return abilitiesOf(findPersona(await catalogueFor(call), call.caller.name) as Persona).runs;
}
