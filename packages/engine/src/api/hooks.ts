export type HooksApi = object;
