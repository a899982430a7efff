import type { HookOptions, HooksApi } from "../api/hooks.js";
import { explainFailure } from "../workspace/failures.js";
import type { Binder } from "../workspace/services.js";

export function hooksApi(bind: Binder): HooksApi {
  return {
    install: bind.method(async (call, options?: HookOptions) =>
      (await import("./install.js")).install(call, options),
    ),
    uninstall: bind.method(async (call, options?: HookOptions) =>
      (await import("./install.js")).uninstall(call, options),
    ),
    // Not bound: it runs before every tool call, and must neither wait for the database nor start
    // a host with Claude Code's environment.
    async answer(event) {
      try {
        return await (await import("./answer.js")).answer(bind.call, event);
      } catch (error) {
        throw explainFailure(error, bind.call.site.root);
      }
    },
  };
}
