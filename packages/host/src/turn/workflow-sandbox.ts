// The sandbox for a workflow's program that a model has set off.

import { basename } from "node:path";
import { bindingsOf, findPersona, sessionOf } from "@troupe/coordinator";
import { throwOnErrors } from "@troupe/core";
import { type Sandbox, sandboxFor } from "@troupe/declarations";
import { checkSandbox } from "@troupe/exec/sandbox";
import type { Setting, WorkflowCaller, WorkflowPowers } from "@troupe/services/workflows/callers";
import {
  catalogueOf,
  liveCatalogue,
  NO_RULES,
  type OpenWorkspace,
  readGateway,
  readTeam,
  sessionCaller,
} from "@troupe/workspace";
import { type Confined, openSandboxed } from "../sandbox/open.js";
import { accessOf, governingPaths } from "./access.js";
import { confinementOf, worktreeOf } from "./session-shell.js";
import { shellEnvironment } from "./shell.js";

export const sandboxOf: WorkflowPowers["sandboxOf"] = async (who, setting) => {
  const { by, scratch } = setting;
  return open(
    by.kind === "session" ? ofSession(who, by.session) : await ofAgent(who, setting),
    scratch,
  );
};

interface Plan extends Omit<Confined, "settings"> {
  settings: Sandbox;
  place: OpenWorkspace;
  env: Record<string, string>;
}

async function open({ place, env, settings, ...plan }: Plan, scratch: string) {
  if (settings === "off") return undefined;
  await checkSandbox(env);
  const confined = { ...plan, settings, needed: [...plan.needed, scratch], owner: scratch };
  // It runs no shell line, so nothing is ever stopped, cut or put on record here.
  return openSandboxed(place, confined, {
    cwd: place.workingCopy,
    env,
    processes: { started() {}, ended() {} },
    signal: new AbortController().signal,
    gap: () => "",
  });
}

/** It can do what a command of that session can. */
function ofSession({ storage, declarations, env, senderFor }: WorkflowCaller, id: string): Plan {
  const { store } = storage;
  const operation = store.operations.ofSession(id) as string;
  const state = store.operations.load(operation);
  const catalogue = catalogueOf(storage, operation);
  const session = sessionOf(state, id);
  const { spec, token = "" } = store.specs.get(id) ?? {};
  const place = { storage, declarations, env, workingCopy: spec?.root ?? storage.root };
  const access = accessOf(place, catalogue, session, bindingsOf(state, catalogue, session));
  return {
    ...confinementOf(storage, operation, access),
    settings: sandboxFor(findPersona(catalogue, session.persona), catalogue.settings),
    caller: () => senderFor(sessionCaller(storage, id)),
    place,
    env: shellEnvironment(storage, env, token),
  };
}

/** A person's own model, such as an MCP client, belongs to no operation. It gets the workspace's sandbox. */
async function ofAgent(who: WorkflowCaller, setting: Setting): Promise<Plan> {
  const { storage, env, senderFor } = who;
  const { by, startedBy, root, config } = setting;
  const declarations = { ...who.declarations, config };
  const team = await readTeam(who.declarations);
  // A persona with a mistake does not matter here. Settings with one would lose their restrictions.
  const ofSettings = team.diagnostics.filter(({ file }) => /^nxs\.ya?ml$/.test(basename(file)));
  throwOnErrors("invalid_declarations", ofSettings);

  const { files } = await readGateway(declarations);
  const place = { storage, declarations, env, workingCopy: root };
  const owner =
    startedBy.kind === "session" && storage.store.operations.ofSession(startedBy.session);
  const { deny = [], secrets } = team.settings;
  return {
    secrets,
    settings: sandboxFor(undefined, team.settings),
    worktree: owner ? worktreeOf(storage, owner) : undefined,
    mayWrite: true,
    governing: governingPaths(place, liveCatalogue(team, { ...NO_RULES, files })),
    needed: files,
    deny: { read: deny, write: deny },
    caller: () => senderFor({ kind: "person", name: by.name, chosen: false, isAgent: true }),
    place,
    env: shellEnvironment(storage, env, ""),
  };
}
