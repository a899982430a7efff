import type { SetupApi } from "../api/setup.js";
import type { Binder } from "../workspace/services.js";

export function setupApi(bind: Binder): SetupApi {
  return {
    backup: bind.method(async (call, request) =>
      (await import("./backup.js")).backup(call, request),
    ),
    init: bind.method(async (call, options) => (await import("./init.js")).init(call, options)),
  };
}
