import type { WorkflowsApi } from "../api/workflows.js";
import type { Call } from "../workspace/call.js";
import type { Binder } from "../workspace/services.js";

type Services = typeof import("./services.js");

/** The schema compiler is heavy, so nothing here is loaded before its first use. */
export function workflowsApi(bind: Binder): WorkflowsApi {
  let services: Services | undefined;
  const lazy = <Args extends unknown[], Result>(
    pick: (services: Services) => (call: Call, ...args: Args) => Result,
  ) =>
    bind.method(async (call, ...args: Args): Promise<Result> => {
      services ??= await import("./services.js");
      return pick(services)(call, ...args);
    });
  return {
    start: lazy(({ start }) => start),
    submit: lazy(({ submit }) => submit),
    get: lazy(({ get }) => get),
    list: lazy(({ list }) => list),
    read: lazy(({ read }) => read),
    audit: lazy(({ audit }) => audit),
  };
}
