import { TroupeError } from "@troupe/core";
import { type Author, type Instance, present, type Refusal } from "@troupe/workflows";
import type { InstanceView, WorkflowCallOptions } from "../api/workflows.js";
import type { Call } from "../workspace/call.js";
import type { Site } from "../workspace/site.js";
import { definitionOf } from "./frozen.js";

export function findInstance({ store }: Site, id: string): Instance {
  const instance = store.instances.get(id);
  if (instance) return instance;
  const msg = `There is no workflow instance ${JSON.stringify(id)}. \`nxs workflow list\` shows them.`;
  throw new TroupeError("not_found", "UNKNOWN_WORKFLOW", msg);
}

export function authorOf({ caller }: Call, { asAgent }: WorkflowCallOptions = {}): Author {
  const { name } = caller;
  if (caller.kind === "session") return { kind: "session", name, session: caller.session };
  return { kind: asAgent ? "agent" : "person", name };
}

export function viewOf(site: Site, { instance, error }: Reached): InstanceView {
  // The context may be the definition's own `initialContext`, which every instance of it shares.
  const view = structuredClone(present(definitionOf(site, instance), instance));
  return error ? { ...view, error } : view;
}

/** Where a call has left an instance, and what went wrong on the way. */
export interface Reached {
  instance: Instance;
  error?: Refusal | undefined;
}
