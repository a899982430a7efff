import type { RuleHashes, RuleSearchResult, RuleSummary, RuleView } from "@troupe/engine";
import { bold, dim, lines, oneLine, paragraphs, type Text, table } from "../terminal/text.js";

export function renderRules(rules: readonly RuleSummary[]): Text {
  if (rules.length === 0) {
    return 'No rules to show. They are declared under "skills:" in gateway.yaml.';
  }
  return table(
    ["SUBJECT", "VERB", "LIFECYCLE", "TITLE"],
    rules.map(({ subject, verb, lifecycle, title = "" }) => [
      subject,
      verb,
      lifecycle,
      oneLine(title, 60),
    ]),
  );
}

export function renderRuleHits({ items, more }: RuleSearchResult): Text {
  if (items.length === 0) return "Nothing holds any of those words.";
  const listing = table(
    ["ID", "KIND", "ABOUT"],
    items.map(({ item: { id, kind, title, description } }) => [
      oneLine(id),
      kind,
      oneLine(`${title === id ? "" : title} ${description}`, 60),
    ]),
  );
  return more ? lines([listing, dim("There are more. Raise --limit to see them.")]) : listing;
}

export function renderRule({
  subject,
  title,
  verb,
  lifecycle,
  source,
  hash,
  body,
}: RuleView): Text {
  const heading = [bold(subject), title ? `  ${oneLine(title)}` : ""];
  const facts = dim(`${verb}, ${lifecycle}, from ${oneLine(source, 200)}`);
  return paragraphs([lines([heading, facts, dim(hash)]), body.trimEnd()]);
}

export function renderHashes({ hashes }: RuleHashes): Text {
  if (hashes.length === 0) return "This file has no skills.";
  return lines(
    hashes.map(({ subject, hash }) => (subject ? `${hash}  ${oneLine(subject)}` : hash)),
  );
}
