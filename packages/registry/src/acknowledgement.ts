/** A version of a rule. */
export interface RuleVersion {
  subject: string;
  hash: string;
}

/**
 * The guard itself, for workflows, personas and hooks alike: which of the required rules have not been
 * read, each once. A reading counts for the hash that was read and for no other.
 */
export function unacknowledged<Required extends RuleVersion>(
  required: readonly Required[],
  readings: readonly RuleVersion[],
): Required[] {
  const bySubject = new Map(required.map((rule) => [rule.subject, rule]));
  return [...bySubject.values()].filter(
    (rule) => !readings.some(({ subject, hash }) => subject === rule.subject && hash === rule.hash),
  );
}
