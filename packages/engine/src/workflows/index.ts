import type { WorkflowsApi } from "../api/workflows.js";
import type { Binder } from "../workspace/services.js";

export function workflowsApi(_bind: Binder): WorkflowsApi {
  return {};
}
