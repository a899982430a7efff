export type RulesApi = object;
