import { nearest, TroupeError } from "@troupe/core";
import type { Workflow } from "@troupe/declarations";
import type { Registry } from "@troupe/registry";
import { type Instance, ruleOf, start as startInstance } from "@troupe/workflows";
import type { RuleView } from "../api/rules.js";
import type {
  InstanceView,
  ReadRuleRequest,
  StartRequest,
  SubmitRequest,
} from "../api/workflows.js";
import { currentRegistry } from "../rules/registry.js";
import type { Call } from "../workspace/call.js";
import type { Site } from "../workspace/site.js";
import { findMovable, visible } from "./access.js";
import { commit, commitDecision } from "./commit.js";
import { catchUp, drive } from "./drive.js";
import { definitionOf, freeze } from "./frozen.js";
import { authorOf, viewOf } from "./instances.js";

export async function start(call: Call, request: StartRequest): Promise<InstanceView> {
  const { site } = call;
  const { definitionId, input = {}, runId = null, signal } = request;
  const earlier = instanceOfRun(site, request);
  if (earlier) return viewOf(site, await catchUp(call, visible(call, earlier), signal));

  const registry = await currentRegistry(call);
  const frozen = freeze(registry, findWorkflow(registry, definitionId));
  const startedBy = authorOf(call, request);
  const id = site.ids("workflow");
  const config = call.options.config === undefined ? undefined : registry.file;
  const beginning = { id, definition: frozen.hash, runId, input, startedBy, config };
  const decision = startInstance(frozen.definition, beginning, site.ids);
  const committed = commitDecision(site, startedBy, (store) => {
    const rival = instanceOfRun(site, request);
    if (rival) return { instance: rival, facts: [] };
    frozen.keep(store);
    store.instances.add(decision.instance, site.clock.now());
    return decision;
  });
  return viewOf(site, await drive(call, committed, signal));
}

function instanceOfRun(
  { store }: Site,
  { runId, definitionId }: StartRequest,
): Instance | undefined {
  const instance = runId === undefined ? undefined : store.instances.ofRun(runId);
  if (!instance || instance.definitionId === definitionId) return instance;
  const msg = `That run_id belongs to ${instance.id}, an instance of ${instance.definitionId}. Choose another.`;
  throw new TroupeError("conflict", "RUN_ID_TAKEN", msg);
}

function findWorkflow({ workflows, file }: Registry, id: string): Workflow {
  const workflow = workflows.get(id);
  if (workflow) return workflow;
  const ids = [...workflows.keys()];
  const meant = ids.find((full) => full.endsWith(`/${id}`)) ?? nearest(id, ids);
  const hint = meant ? `Did you mean "${meant}"?` : `Declare it under "workflows" in ${file}.`;
  const msg = `There is no workflow ${JSON.stringify(id)}. ${hint}`;
  throw new TroupeError("not_found", "UNKNOWN_DEFINITION", msg);
}

export async function submit(call: Call, request: SubmitRequest): Promise<InstanceView> {
  const { site } = call;
  const { workflowId, transition, signal } = request;
  const caughtUp = await catchUp(call, findMovable(call, workflowId), signal);
  // A caller that is only repeating its call has to hear first what became of the last one.
  if (caughtUp.error) return viewOf(site, caughtUp);
  const by = authorOf(call, request);
  const committed = commit(site, workflowId, by, {
    type: "submit",
    transition,
    expectedVersion: request.expectedVersion ?? caughtUp.instance.version,
    arguments: request.arguments ?? {},
    by,
  });
  return viewOf(site, await drive(call, committed, signal));
}

export function read(call: Call, { workflowId, subject, ...options }: ReadRuleRequest): RuleView {
  const { site } = call;
  const rule = ruleOf(definitionOf(site, findMovable(call, workflowId)), subject);
  commit(site, workflowId, authorOf(call, options), { type: "read", subject });
  return { kind: "guidance", ...rule, body: site.store.blobs.get(rule.body) };
}
