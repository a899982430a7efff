import { isNode, visit } from "yaml";
import type { Declaration } from "../domain/persona.js";
import { readBindings, subjectsAt } from "../fields/bindings.js";
import { handleProblems, trimmed } from "../fields/text.js";
import { readDenyRules, readTools } from "../fields/tools.js";
import { withLineEnds } from "../files/read.js";
import { hasErrors, type Mention } from "../problems/problem.js";
import { checkYaml, mentionAt } from "../yaml/check.js";
import { locator, parseYaml } from "../yaml/parse.js";
import { type Path, placesAt, type YamlSource } from "../yaml/source.js";
import { signsOfCommissions } from "./commissions.js";
import { parseFrontmatter, splitFrontmatter } from "./frontmatter.js";
import { keyWarnings, olderKeyWarnings } from "./key-warnings.js";
import { type ParsedPersona, withDefaults } from "./parsed.js";
import { qualityWarnings } from "./quality.js";
import { denying, restrict, restrictionsIn, strayLimits } from "./restrictions.js";
import { DENY_KEYS, KEY_PATHS, type NxsFields, olderSchema, skillSchema } from "./schema.js";

export function parseSkill(text: string): ParsedPersona {
  const frontmatter = splitFrontmatter(text);
  if (!frontmatter.value) return { problems: frontmatter.problems };
  const { value: source, problems: syntax } = parseFrontmatter(frontmatter.value);
  if (!source) return { problems: syntax };

  keepNumbersAsTyped(source, ["license", "compatibility", "metadata"]);
  const fields = checkYaml(source, skillSchema);
  const { identifier, access, bindings, ...common } = readCommonKeys(
    source,
    "skill",
    fields.value?.nxs,
  );
  const problems = [...syntax, ...fields.problems, ...common.problems];
  if (!fields.value || hasErrors(problems)) return { identifier, problems };

  const { name, description, nxs, license, compatibility, metadata } = fields.value;
  const profile = {
    handle: name,
    description: trimmed(description),
    ...withDefaults(nxs ?? {}),
    ...access,
    ...bindings,
  };
  const passedThrough = { license, compatibility, metadata };
  const start = frontmatter.value.bodyStart;
  const inBody = (offset: number) => locator(text, 1)(start + offset);
  problems.push(...qualityWarnings(profile, text.slice(start), { form: "skill", source, inBody }));
  const value = { profile, passedThrough, body: { start } };
  const commissionSigns = signsOfCommissions(profile, text.slice(start), inBody);
  return { value, identifier, ...mentionsIn(source, "skill"), commissionSigns, problems };
}

/** Keeps a display-only value such as `version: 1.10` as text, since as a number it would become 1.1. */
function keepNumbersAsTyped(source: YamlSource, keys: string[]): void {
  for (const node of keys.map((key) => source.node([key])).filter(isNode)) {
    visit(node, {
      Scalar(_, scalar) {
        const isAltered = typeof scalar.value === "number" && `${scalar.value}` !== scalar.source;
        if (isAltered) scalar.value = scalar.source;
      },
    });
  }
}

/** A persona in the older form, `<handle>.yaml`. */
export function parseOlder(text: string): ParsedPersona {
  const { value: source, problems: syntax } = parseYaml(text);
  if (!source) return { problems: syntax };

  const fields = checkYaml(source, olderSchema);
  const { identifier, access, bindings, ...common } = readCommonKeys(source, "yaml", fields.value);
  const problems = [...syntax, ...fields.problems, ...common.problems];
  if (!fields.value || hasErrors(problems)) return { identifier, problems };

  const { handle, job_description, job_title, system_prompt, ...nxs } = fields.value;
  const profile = {
    handle,
    description: trimmed(job_description),
    ...withDefaults({ ...nxs, title: job_title }),
    ...access,
    ...bindings,
  };
  const body = system_prompt ? withLineEnds(system_prompt) : "";
  const inBody = () => source.valueAt(["system_prompt"]);
  problems.push(...qualityWarnings(profile, body, { form: "yaml", source, inBody }));
  const value = { profile, body };
  const commissionSigns = signsOfCommissions(profile, body, inBody);
  return { value, identifier, ...mentionsIn(source, "yaml"), commissionSigns, problems };
}

/** The name, access and rule bindings, which both forms have under different keys. */
function readCommonKeys(
  source: YamlSource,
  form: Declaration["form"],
  nxs: NxsFields | null | undefined,
) {
  const paths = KEY_PATHS[form];
  const tools = readTools(source, paths.tools);
  const { bindings, problems } = readBindings(source, paths.nxs, nxs);
  const identifier = mentionAt(source, paths.name);
  const ofHandle = identifier ? handleProblems(identifier) : [];
  const denials = DENY_KEYS.map((key) => readDenyRules(source, [key]));
  const declared = {
    tools: tools.value,
    ...denying(denials.flatMap(({ value = [] }) => value)),
    permissions: nxs?.permissions ?? "default",
  };
  const restricted = restrict(declared, restrictionsIn(source, form), source, form);
  const ofLimits = [
    ...denials.flatMap(({ problems }) => problems),
    ...restricted.problems,
    ...strayLimits(source, form),
  ];
  const ofOtherKeys = (form === "skill" ? keyWarnings(source) : olderKeyWarnings(source)).filter(
    ({ line, column }) => !ofLimits.some((told) => told.line === line && told.column === column),
  );
  return {
    identifier,
    access: restricted.access,
    bindings,
    problems: [...tools.problems, ...problems, ...ofHandle, ...ofLimits, ...ofOtherKeys],
  };
}

/** The names that the `nxs:` keys refer to, to look up once the team is loaded. */
export function mentionsIn(
  source: YamlSource,
  form: Declaration["form"],
): Pick<ParsedPersona, "callers" | "listedChannels" | "subjects" | "places"> {
  const { nxs: path, tools: ownTools } = KEY_PATHS[form];
  const tools = source.node(ownTools) ? ownTools : restrictionsIn(source, form)[0]?.path;
  const deny =
    DENY_KEYS.map((key) => [key]).find((own) => source.node(own)) ??
    restrictionsIn(source, form).find(({ kind }) => kind === "deny")?.path;
  const ifAny = (found: Mention[]) => (found.length > 0 ? found : undefined);
  const names = (...list: Path) =>
    ifAny(source.items([...path, ...list]).flatMap((item) => mentionAt(source, item) ?? []));
  return {
    callers: names("addressable", "personas"),
    listedChannels: names("addressable"),
    subjects: ifAny(subjectsAt(source, path)),
    places: {
      tools: tools && source.keyAt(tools),
      ...placesAt(source, path),
      ...(deny && { deny: source.keyAt(deny) }),
    },
  };
}
