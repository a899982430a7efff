import type { OpenWorkspace } from "@troupe/workspace";
import type { Binder } from "../calls/binder.js";
import { needing } from "../calls/inputs.js";
import type { Sender, Viewer } from "../chat/context.js";
import type { WorkApi } from "./api.js";

// Few commands need git, so these are loaded at their first call.
const changes = () => import("./change.js");
const runs = () => import("./runs.js");

export function workApi(
  bind: Binder<Viewer & Sender & Pick<OpenWorkspace, "workingCopy" | "env" | "declarations">>,
): WorkApi {
  return {
    diff: bind.lazy(changes, (it) => needing(["thread"], it.diff)),
    changes: bind.lazy(
      () => import("./changed-files.js"),
      (it) => needing(["thread"], it.changes),
    ),
    checkLog: bind.lazy(
      () => import("./check-log.js"),
      (it) => needing(["thread", "step"], it.checkLog),
    ),
    land: bind.lazy(changes, (it) => needing(["thread"], it.land)),
    discard: bind.lazy(changes, (it) => needing(["thread"], it.discard)),
    report: bind.lazy(
      () => import("./report.js"),
      (it) => it.report,
    ),
    runs: {
      start: bind.lazy(runs, (it) => needing(["to"], it.start)),
      stop: bind.lazy(runs, (it) => it.stop),
      latest: bind.lazy(runs, (it) => it.latest),
      wait: bind.lazy(runs, (it) => needing(["run"], it.wait)),
    },
  };
}
