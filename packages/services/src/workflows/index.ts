// The schema compiler is heavy, so nothing here is loaded before its first use.

import type { Binder } from "../calls/binder.js";
import type { WorkflowsApi } from "./api.js";
import type { WorkflowCaller } from "./instances.js";

const moving = () => import("./move.js");
const looking = () => import("./look.js");

export function workflowsApi(bind: Binder<WorkflowCaller>): WorkflowsApi {
  return {
    start: bind.lazy(moving, ({ start }) => start),
    submit: bind.lazy(moving, ({ submit }) => submit),
    read: bind.lazy(moving, ({ read }) => read),
    get: bind.lazy(looking, ({ get }) => get),
    list: bind.lazy(looking, ({ list }) => list),
    waiting: bind.lazy(looking, ({ waiting }) => waiting),
    diagram: bind.lazy(looking, ({ diagram }) => diagram),
    audit: bind.lazy(
      () => import("./audit.js"),
      ({ audit }) => audit,
    ),
  };
}
