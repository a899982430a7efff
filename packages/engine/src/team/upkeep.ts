import { join } from "node:path";
import { TroupeError } from "@troupe/core";
import { migrateFolder } from "@troupe/declarations";
import type { Check, MigrationOptions, PersonaMigration } from "../api/team.js";
import { readGateway } from "../rules/registry.js";
import { type Call, checkPerson } from "../workspace/call.js";
import { userFolder } from "../workspace/home.js";
import type { Site } from "../workspace/site.js";
import { problemsOf, readTeam } from "./read.js";

export async function check(call: Call): Promise<Check> {
  checkPerson(call, "check the declarations");
  const team = await readTeam(call.site);
  const gateway = await readGateway(call);
  return {
    diagnostics: await problemsOf(call.site, team, gateway),
    personas: team.personas.length,
    channels: team.channels.length,
    rules: gateway.rules.size,
    workflows: gateway.workflows.size,
  };
}

export async function migratePersonas(
  call: Call,
  { dryRun = false, user = false }: MigrationOptions = {},
): Promise<PersonaMigration> {
  checkPerson(call, "migrate the declarations");
  const path = user ? requireUserFolder(call.site) : join(call.site.root, ".nxs-personas");
  const { files, diagnostics } = await migrateFolder(path, { dryRun });
  return {
    path,
    dry_run: dryRun,
    files: files.map(({ from, to, leftOut }) => ({ from, to, left_out: leftOut })),
    diagnostics,
  };
}

function requireUserFolder({ env }: Site): string {
  const folder = userFolder(env);
  if (folder) return folder;
  const msg =
    "No user-level folder is read here. It needs HOME and, in a development build, NXS_SERVICE_INSTANCE.";
  throw new TroupeError("refused", "no_user_folder", msg);
}
