import type { HooksApi } from "../api/hooks.js";
import type { Binder } from "../workspace/services.js";

export function hooksApi(_bind: Binder): HooksApi {
  return {};
}
