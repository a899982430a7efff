import type { Fact } from "@troupe/coordinator";

/** What a fact counts as among the cases that a set of seeds reaches. */
export function caseOf(fact: Fact): string {
  if (fact.type === "thread-closed") return `${fact.type} ${fact.rejection?.code ?? fact.as}`;
  if (fact.type === "border-closed") return `${fact.type} ${fact.ending.cause.code}`;
  if (fact.type === "turn-interrupted") return `${fact.type} ${fact.cause.code}`;
  if (fact.type === "round-moved") return `${fact.type} ${fact.entry.by}`;
  return fact.type;
}

/** Its line in a trace. */
export function describe(fact: Fact): string {
  if (fact.type === "thread-opened") {
    const { id, opener, to, parent } = fact.thread;
    return `thread-opened ${id}: ${opener.name} to ${to}${parent ? `, under ${parent}` : ""}`;
  }
  if (fact.type === "message-posted") {
    const { kind, thread, from, body } = fact.message;
    return `${kind} in ${thread} from ${from.name}: ${JSON.stringify(body.slice(0, 70))}`;
  }
  if (fact.type === "model-answered")
    return `model-answered ${fact.session}: ${fact.usage.input_tokens} tokens`;
  const { type, ...details } = fact;
  return `${type} ${Object.values(details)
    .map((value) => (typeof value === "string" ? value : JSON.stringify(value)))
    .join(" ")
    .slice(0, 120)}`;
}
