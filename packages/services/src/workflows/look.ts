import { timeText } from "@troupe/core";
import { diagramOf, explain, hasEnded } from "@troupe/workflows";
import { checkPerson } from "@troupe/workspace";
import { checkLimit } from "../calls/inputs.js";
import { currentRegistry } from "../rules/registry.js";
import type { InstanceRequest, InstanceSummary, InstanceView } from "./api.js";
import { rootOf } from "./children.js";
import { catchUp } from "./drive.js";
import { definitionOf } from "./frozen.js";
import { authorOf, findVisible, maySee, type WorkflowCaller } from "./instances.js";
import { findWorkflow } from "./move.js";
import { summaryOf, viewOf } from "./view.js";

const DEFAULT_LIMIT = 50;

/** Reading is never refused: a failure that it uncovers is in `result.halted`. */
export async function get(who: WorkflowCaller, request: InstanceRequest): Promise<InstanceView> {
  const { storage } = who;
  const { workflowId, transition, signal } = request;
  const { instance } = await catchUp(who, findVisible(who, workflowId), signal);
  const view = viewOf(who, { instance });
  if (transition === undefined) return view;
  const by = authorOf(who, request);
  const reasons = explain(definitionOf(storage, instance), instance, transition, by);
  return { ...view, explanation: { transition, allowed: reasons.length === 0, reasons } };
}

export async function list(
  who: WorkflowCaller,
  { limit = DEFAULT_LIMIT }: { limit?: number } = {},
) {
  checkLimit(limit);
  const { storage } = who;
  const newest = () =>
    storage.store.instances.newest(limit).filter(({ record }) => maySee(who, record));
  const roots = newest().map(({ record }) => rootOf(storage, record));
  for (const root of new Map(roots.map((it) => [it.id, it])).values()) await catchUp(who, root);
  const instances = newest().map(
    ({ record, updatedAt }): InstanceSummary => ({
      ...summaryOf(storage, record),
      run_id: record.runId,
      parent_id: record.parent?.id ?? null,
      updated_at: timeText(updatedAt),
    }),
  );
  return { instances };
}

export function waiting(who: WorkflowCaller) {
  checkPerson(who.caller, "list the instances that wait for a person");
  const { storage } = who;
  const all = storage.store.instances.newest(Number.MAX_SAFE_INTEGER).reverse();
  const instances = all.flatMap(({ record: instance, updatedAt }) => {
    const definition = definitionOf(storage, instance);
    if (hasEnded(definition, instance)) return [];
    const view = viewOf(who, { instance });
    const waits = view.result.halted || view.links.some(({ actor }) => actor === "human");
    return waits ? { ...view, updated_at: timeText(updatedAt) } : [];
  });
  return { instances };
}

export async function diagram(who: WorkflowCaller, definitionId: string) {
  const registry = await currentRegistry(who.declarations);
  return { mermaid: diagramOf(findWorkflow(registry, definitionId)) };
}
