import type { Binder } from "../calls/binder.js";
import type { TeamCaller } from "../calls/callers.js";
import type { SetupApi } from "./api.js";

const pageRecords = () => import("./page-records.js");

export function setupApi(bind: Binder<TeamCaller & { cwd: string }>): SetupApi {
  return {
    backup: bind.lazy(
      () => import("./backup.js"),
      ({ backup }) => backup,
    ),
    readPageRecords: bind.lazy(pageRecords, (it) => it.readPageRecords),
    writePageRecord: bind.lazy(pageRecords, (it) => it.writePageRecord),
    init: bind.lazy(
      () => import("./init.js"),
      ({ init }) => init,
    ),
  };
}
