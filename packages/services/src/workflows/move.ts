import { lstatSync } from "node:fs";
import { relative } from "node:path";
import { nearest, TroupeError } from "@troupe/core";
import type { Workflow } from "@troupe/declarations";
import type { Registry } from "@troupe/registry";
import {
  type Author,
  childrenOf,
  type Instance,
  present,
  ruleOf,
  start as startInstance,
} from "@troupe/workflows";
import type { Storage } from "@troupe/workspace";
import { maskerFor } from "../calls/callers.js";
import { once } from "../calls/once.js";
import type { RuleView } from "../rules/api.js";
import { currentRegistry } from "../rules/registry.js";
import type { InstanceView, ReadRuleRequest, StartRequest, SubmitRequest } from "./api.js";
import { openDescendants } from "./children.js";
import { commitCommand, commitToInstance } from "./commit.js";
import { catchUp, drive } from "./drive.js";
import { definitionOf, freeze } from "./frozen.js";
import {
  authorOf,
  findMovable,
  maySee,
  type Reached,
  visible,
  type WorkflowCaller,
} from "./instances.js";
import { viewOf } from "./view.js";

export async function start(who: WorkflowCaller, request: StartRequest): Promise<InstanceView> {
  const { storage } = who;
  const { definitionId, runId = null, signal } = request;
  const earlier = instanceOfRun(storage, request);
  if (earlier) return viewOf(who, await catchUp(who, visible(who, earlier), signal));

  const registry = await currentRegistry(who.declarations);
  if (who.filesAsOf !== undefined) checkUnchanged(registry, who.filesAsOf);
  const frozen = freeze(registry, findWorkflow(registry, definitionId));
  const input = (await maskerFor(who)).maskAll(request.input ?? {});
  const startedBy = authorOf(who, request);
  const id = storage.ids("workflow");
  const config = who.declarations.config === undefined ? undefined : registry.file;
  const root = relative(storage.root, who.workingCopy) || undefined;
  const beginning = { id, definition: frozen.hash, runId, input, startedBy, config, root };
  const definition = definitionOf(storage, { ...beginning, definitionId });
  const committed = commitToInstance(storage, {
    by: startedBy,
    // Another process may have started the same run meanwhile.
    load: () => instanceOfRun(storage, request),
    decide: (rival, moment) =>
      rival
        ? { instance: rival, facts: [] }
        : startInstance(definition, beginning, startedBy, moment),
    freeze: frozen.keep,
  });
  return viewOf(who, await drive(who, committed, signal));
}

/**
 * A sandboxed command can create a protected file that does not exist yet, and the file stays until that command ends.
 * A workflow declared in it must not run outside the sandbox. Uses ctime, which no program can set back.
 */
function checkUnchanged({ files, isBlank }: Registry, since: number): void {
  const changed = files.find((path) => {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    return stats ? Math.floor(stats.ctimeMs) > since : /\.ya?ml$/.test(path);
  });
  if (isBlank || changed === undefined) return;
  const msg = `${changed} has changed since your operation began, so no workflow can be started from its sandbox. If it is needed, say so in your answer.`;
  throw new TroupeError("refused", "not_in_sandbox", msg);
}

function instanceOfRun(
  { store }: Storage,
  { runId, definitionId }: StartRequest,
): Instance | undefined {
  const instance = runId === undefined ? undefined : store.instances.ofRun(runId);
  if (!instance || instance.definitionId === definitionId) return instance;
  const msg = `That run_id belongs to ${instance.id}, an instance of ${instance.definitionId}. Choose another.`;
  throw new TroupeError("conflict", "RUN_ID_TAKEN", msg);
}

export function findWorkflow({ workflows, file }: Registry, id: string): Workflow {
  const workflow = workflows.get(id);
  if (workflow) return workflow;
  const ids = [...workflows.keys()];
  const meant = ids.find((full) => full.endsWith(`/${id}`)) ?? nearest(id, ids);
  const hint = meant ? `Did you mean "${meant}"?` : `Declare it under "workflows" in ${file}.`;
  const msg = `There is no workflow ${JSON.stringify(id)}. ${hint}`;
  throw new TroupeError("not_found", "UNKNOWN_DEFINITION", msg);
}

/** A repeat with its key is shown the instance as it stands now. */
export async function submit(who: WorkflowCaller, request: SubmitRequest): Promise<InstanceView> {
  const { view } = await once<{ view?: InstanceView }>(who, "submit", request, async (keep) => ({
    view: await move(who, request, () => keep({})),
  }));
  return (
    view ?? viewOf(who, await catchUp(who, findMovable(who, request.workflowId), request.signal))
  );
}

async function move(who: WorkflowCaller, request: SubmitRequest, onMoved: () => void) {
  const { storage } = who;
  const { workflowId, transition, signal } = request;
  const { maskAll } = await maskerFor(who);
  const caughtUp = await catchUp(who, findMovable(who, workflowId), signal);
  // A caller that is only repeating its call has to hear first what became of the last one.
  if (caughtUp.error) return viewOf(who, caughtUp);
  const by = authorOf(who, request);
  const { instance } = caughtUp;
  const { expectedVersion = instance.version } = request;
  const isRepeated =
    instance.execution?.transition === transition && expectedVersion === instance.version;
  if (isRepeated && childrenOf(instance).length > 0)
    return takeUpChildren(who, instance, by, signal);
  const given = { ...maskAll(request.arguments ?? {}), ...chosen(storage, instance, request) };
  const command = { type: "submit", transition, expectedVersion, arguments: given, by } as const;
  const committed = commitCommand(
    storage,
    workflowId,
    by,
    command,
    ({ error }) => error || onMoved(),
  );
  return viewOf(who, await drive(who, committed, signal));
}

/** The argument that a choice stands for. A transition that is not on offer is left for the decision to refuse. */
function chosen(storage: Storage, instance: Instance, { transition, choice }: SubmitRequest) {
  if (choice === undefined) return {};
  const { links } = present(definitionOf(storage, instance), instance);
  const link = links.find(({ rel }) => rel === transition);
  if (!link) return {};
  if (!link.choices) {
    const msg = `"${transition}" offers no choices. Pass its values as arguments.`;
    throw new TroupeError("validation", "CHOICE_MISMATCH", msg);
  }
  const { field, options } = link.choices;
  const option = options.find(({ value }) => value === choice || JSON.stringify(value) === choice);
  return { [field]: option?.value ?? choice };
}

/** A transition that waits for children starts no new ones. Halted children are retried. */
async function takeUpChildren(
  who: WorkflowCaller,
  parent: Instance,
  by: Author,
  signal?: AbortSignal,
) {
  const { storage } = who;
  const errors: Reached["error"][] = [];
  for (const child of openDescendants(storage, parent).filter((it) => maySee(who, it))) {
    const { links } = present(definitionOf(storage, child), child);
    const link = links.find(
      ({ rel, actor }) => rel === child.haltedAt && actor === "deterministic",
    );
    if (!link) continue;
    const retry = { type: "submit" as const, ...link.args, arguments: {}, by };
    errors.push((await drive(who, commitCommand(storage, child.id, by, retry), signal)).error);
  }
  const instance = findMovable(who, parent.id);
  return viewOf(who, { instance, error: errors.find(Boolean) });
}

export function read(
  who: WorkflowCaller,
  { workflowId, subject, ...options }: ReadRuleRequest,
): RuleView {
  const { storage } = who;
  const rule = ruleOf(definitionOf(storage, findMovable(who, workflowId)), subject);
  commitCommand(storage, workflowId, authorOf(who, options), { type: "read", subject });
  return { kind: "guidance", ...rule, body: storage.store.blobs.get(rule.body) };
}
