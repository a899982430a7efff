import { TroupeError } from "@troupe/core";
import type { Site } from "../workspace/site.js";
import { isPresent, registrationOf } from "./registrations.js";

/** The folder of another workspace on this machine. */
export function neighbourRoot({ env, store }: Site, name: string): string {
  const found = registrationOf(env, name);
  if (found && isPresent(found)) return found.root;
  const remedy = "A person registers it by running `nxs name` in its folder.";
  if (found || store.trust.get("workspace", name)) {
    const msg = `The workspace ${name} is not on this machine, or has moved. ${remedy}`;
    throw new TroupeError("not_found", "not_on_this_machine", msg);
  }
  const msg = `No workspace called ${name} is known here. ${remedy}`;
  throw new TroupeError("not_found", "workspace_unknown", msg);
}
