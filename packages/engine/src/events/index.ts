import { TroupeError } from "@troupe/core";
import type { EventsApi } from "../api/events.js";
import { explainFailure } from "../workspace/failures.js";
import type { Binder } from "../workspace/services.js";
import { follow, positionNow } from "./follow.js";

export function eventsApi(bind: Binder): EventsApi {
  const { site, caller } = bind.call;
  const closed = new AbortController();
  site.events.once("close", () => closed.abort());
  return {
    // The position is taken at once, so nothing is missed between this call and the first `next()`.
    events({ signal } = {}) {
      try {
        bind.checkOpen();
        if (caller.kind === "session") {
          throw new TroupeError("refused", "people_only", "A session may not follow events.");
        }
        const stop = signal ? AbortSignal.any([signal, closed.signal]) : closed.signal;
        return follow(bind.call, positionNow(site), stop);
      } catch (error) {
        throw explainFailure(error, site.root);
      }
    },
  };
}
