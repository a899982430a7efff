import type { RulesApi } from "../api/rules.js";
import type { Binder } from "../workspace/services.js";

export function rulesApi(_bind: Binder): RulesApi {
  return {};
}
