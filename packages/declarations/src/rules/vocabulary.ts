export const VERBS = [
  "triage",
  "diagnose",
  "plan",
  "implement",
  "review",
  "refactor",
  "explain",
  "compose",
  "research",
  "summarize",
] as const;

/** What a subject may start with. */
export const SUBJECT_ROOTS = [...VERBS, "authoring", "debug", "deploy", "import", "lifecycle"];

export const LIFECYCLES = ["experimental", "stable", "deprecated"] as const;

/** A subject as it is declared, without a namespace. */
export const SUBJECT = /^[a-z][a-z0-9-]+(\.[a-z][a-z0-9-]+)+$/;
