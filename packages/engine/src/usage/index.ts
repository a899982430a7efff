import type { UsageApi } from "../api/usage.js";
import type { Binder } from "../workspace/services.js";
import { usage } from "./report.js";

export function usageApi(bind: Binder): UsageApi {
  return { usage: bind.method(usage) };
}
