import type { OpenWorkspace } from "@troupe/workspace";
import type { Binder } from "../calls/binder.js";
import type { TeamCaller } from "../calls/callers.js";
import { needing } from "../calls/inputs.js";
import { sharingApi } from "../sharing/index.js";
import type { TeamApi } from "./api.js";

const listing = () => import("./listing.js");
const prompts = () => import("./prompts.js");
const upkeep = () => import("./upkeep.js");

export function teamApi(
  bind: Binder<TeamCaller & Pick<OpenWorkspace, "workingCopy" | "env"> & { cwd: string }>,
): TeamApi {
  return {
    ...sharingApi(bind),
    list: bind.lazy(listing, ({ list }) => list),
    channels: bind.lazy(listing, ({ channels }) => needing(["thread"], channels)),
    check: bind.lazy(upkeep, ({ check }) => check),
    migratePersonas: bind.lazy(upkeep, ({ migratePersonas }) => migratePersonas),
    prime: bind.lazy(prompts, ({ prime }) => prime),
    prompt: bind.lazy(prompts, ({ prompt }) => prompt),
  };
}
