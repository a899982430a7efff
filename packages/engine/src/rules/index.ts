import type { RulesApi } from "../api/rules.js";
import type { Binder } from "../workspace/services.js";

/** Each service is loaded when it is called, so that other commands do not pay for it at start-up. */
export function rulesApi(bind: Binder): RulesApi {
  return {
    list: bind.method(async (call, options) => (await import("./read.js")).list(call, options)),
    search: bind.method(async (call, text, options) =>
      (await import("./search.js")).search(call, text, options),
    ),
    show: bind.method(async (call, subject) => (await import("./read.js")).show(call, subject)),
    hash: bind.method(async (call, file) => (await import("./read.js")).hash(call, file)),
    reload: bind.method(async (call) => (await import("./reload.js")).reload(call)),
  };
}
