import { isScalar } from "yaml";
import type { Declaration, Profile } from "../persona.js";
import { type Checked, hasErrors, type Position } from "../problem.js";
import { checkYaml } from "../yaml/check.js";
import type { YamlSource } from "../yaml/source.js";
import { trimmed, withDefaults } from "./defaults.js";
import { splitFrontmatter } from "./frontmatter.js";
import { handleProblems } from "./handle.js";
import { keyWarnings } from "./key-warnings.js";
import { parseFrontmatter } from "./loose-values.js";
import { skillSchema } from "./schema.js";
import { readTools } from "./tools.js";

/** The name a file declares, and where. */
export interface Claim extends Position {
  handle: string;
}

/** What a `SKILL.md` says wherever it lies. It is cached, so it leaves the body in the file. */
export interface ParsedSkill
  extends Checked<{
    profile: Omit<Profile, "declaration">;
    passedThrough: Pick<Declaration, "license" | "compatibility" | "metadata">;
    bodyStart: number;
  }> {
  /** Present despite other errors, so that the same run reports a name declared twice. */
  claim?: Claim;
}

export function parseSkill(text: string): ParsedSkill {
  const frontmatter = splitFrontmatter(text);
  if (!frontmatter.value) return { problems: frontmatter.problems };
  const { value: source, problems: syntax } = parseFrontmatter(frontmatter.value);
  if (!source) return { problems: syntax };

  const fields = checkYaml(source, skillSchema);
  const tools = readTools(source, ["allowed-tools"]);
  const claim = claimOf(source);
  const problems = [
    ...syntax,
    ...fields.problems,
    ...tools.problems,
    ...(claim ? handleProblems(claim.handle, claim) : []),
    ...keyWarnings(source),
  ];
  if (!fields.value || hasErrors(problems)) return { claim, problems };

  const { name, description, nxs, license, compatibility, metadata } = fields.value;
  const profile = {
    handle: name,
    description: trimmed(description),
    tools: tools.value,
    ...withDefaults(nxs ?? {}),
  };
  const passedThrough = { license, compatibility, metadata };
  const { bodyStart } = frontmatter.value;
  return { value: { profile, passedThrough, bodyStart }, claim, problems };
}

function claimOf(source: YamlSource): Claim | undefined {
  const name = source.node(["name"]);
  if (!isScalar(name) || typeof name.value !== "string") return undefined;
  return { handle: name.value, ...source.valueAt(["name"]) };
}
