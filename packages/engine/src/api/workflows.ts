export type WorkflowsApi = object;
