import { nearest } from "@troupe/core";
import { readGuard } from "../fields/bindings.js";
import type { Checked, Problem } from "../problems/problem.js";
import { parseRule } from "../rules/parse-rule.js";
import { parseCapability, parseExposure } from "../workflows/parse-capabilities.js";
import { parseConnection } from "../workflows/parse-connections.js";
import { parseScript } from "../workflows/parse-script.js";
import { parseWorkflow } from "../workflows/parse-workflows.js";
import { DESCRIPTIVE } from "../workflows/reader.js";
import { checkYaml, mentionAt, readYaml, unknownKey, unreadKeys } from "../yaml/check.js";
import { parseYaml } from "../yaml/parse.js";
import type { Path, YamlSource } from "../yaml/source.js";
import type { DeclaredFile, DeclaredMaps, Entry, Manifest, MapName } from "./declared.js";
import { manifestSchema, outlineSchema } from "./schema.js";

const KEYS = Object.keys(outlineSchema.shape);

const NOTHING = {
  include: [],
  repos: [],
  overrides: [],
  guards: [],
  skills: [],
  workflows: [],
  connections: [],
  scripts: [],
  capabilities: [],
  exposed: [],
  isEmpty: false,
};

/** `gateway.yaml`, a file that it includes, or a file of a repository. */
export function parseGatewayFile(text: string): DeclaredFile {
  const { value: source, problems } = parseYaml(text);
  if (!source) return { ...NOTHING, problems };
  const outline = checkYaml(source, outlineSchema);
  const mentions = (list: string, ...inner: Path) =>
    source.items([list]).flatMap((item) => mentionAt(source, [...item, ...inner]) ?? []);

  const guards = (outline.value?.guards ?? []).map((guard, index) => {
    const at = source.valueAt(["guards", index, guard.subject ? "subject" : "kind"]);
    const subject = { name: guard.subject ?? guard.kind, ...at };
    return { ...readGuard(source, ["guards", index], guard), subject };
  });
  const exposed = source
    .items(["proxy", "expose"])
    .map((path) => ({ ...parseExposure(source, path), at: source.valueAt(path) }));
  return {
    include: mentions("include"),
    repos: mentions("repos", "path"),
    overrides: mentions("overrides"),
    strict: outline.value?.praxec?.strict_namespacing ?? undefined,
    guards: guards.map(({ guard, subject }) => ({ guard, subject })),
    exposed: exposed.flatMap(({ value, at }) => (value ? { ...value, ...at } : [])),
    isEmpty: source.isEmpty,
    ...parseMaps(source),
    problems: [
      ...problems,
      ...outline.problems,
      ...guards.flatMap((guard) => guard.problems),
      ...exposed.flatMap((exposure) => exposure.problems),
      ...unknownKeys(source),
    ],
  };
}

function unknownKeys(source: YamlSource): Problem[] {
  // A misspelt `guards` is an error: ignoring it would leave every persona unguarded.
  const lost = source.keysBesides([], KEYS).filter((key) => nearest(key, KEYS) === "guards");
  return [
    ...lost.map((key) => unknownKey(source, [], key, KEYS)),
    ...unreadKeys(source, [], KEYS, [...DESCRIPTIVE, ...lost]),
    ...unreadKeys(source, ["praxec"], ["strict_namespacing"]),
    ...unreadKeys(source, ["proxy"], ["expose"]),
    ...source.items(["repos"]).flatMap((repo) => unreadKeys(source, repo, ["path"], DESCRIPTIVE)),
  ];
}

/**
 * After this many invalid rules in a file, each keeps only its first error, to bound memory use.
 */
const MAX_RULES_WITH_ALL_ERRORS = 100;

/** Each entry keeps its own problems, since another file may complete or replace it. */
export function parseMaps(source: YamlSource): DeclaredMaps {
  const entries = <T>(map: MapName, parse: (source: YamlSource, path: Path) => Checked<T>) =>
    source
      .keys([map])
      .map(
        (name): Entry<T> => ({ name, ...source.keyAt([map, name]), ...parse(source, [map, name]) }),
      );

  let faultyRules = 0;
  return {
    skills: entries("skills", (_, path) => {
      const { value, problems } = parseRule(source, path);
      const firstErrorOnly = !value && ++faultyRules > MAX_RULES_WITH_ALL_ERRORS;
      return { value, problems: firstErrorOnly ? problems.slice(0, 1) : problems };
    }),
    workflows: entries("workflows", parseWorkflow),
    connections: entries("connections", parseConnection),
    scripts: entries("scripts", parseScript),
    capabilities: entries("capabilities", parseCapability),
  };
}

export function parseManifest(text: string): Checked<Manifest> {
  const { value, problems } = readYaml(text, manifestSchema);
  if (!value) return { problems };
  const { namespace, layout } = value;
  const folders = (["skills", "capabilities", "flows", "scripts"] as const).map(
    (key) => layout?.[key] ?? key,
  );
  return { value: { namespace, folders }, problems };
}
