import type { TeamApi } from "../api/team.js";
import type { Binder } from "../workspace/services.js";

/** Each service is loaded when it is called, so that other commands do not pay for it at start-up. */
export function teamApi(bind: Binder): TeamApi {
  return {
    list: bind.method(async (call) => (await import("./listing.js")).list(call)),
    check: bind.method(async (call) => (await import("./upkeep.js")).check(call)),
    migratePersonas: bind.method(async (call, options) =>
      (await import("./upkeep.js")).migratePersonas(call, options),
    ),
    prime: bind.method(async (call, options) =>
      (await import("./prompts.js")).prime(call, options),
    ),
    prompt: bind.method(async (call, handle) =>
      (await import("./prompts.js")).prompt(call, handle),
    ),
  };
}
