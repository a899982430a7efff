import { parseDuration } from "@troupe/core";
import { z } from "zod";
import { sandboxSchema } from "../fields/sandbox.js";
import { budgetOrNoneSchema, text } from "../fields/schema.js";
import { readDenyRules } from "../fields/tools.js";
import { toolsSchema } from "../personas/schema.js";
import { type Checked, hasErrors } from "../problems/problem.js";
import { readYaml } from "../yaml/check.js";
import { parseYaml } from "../yaml/parse.js";
import { type Places, placesAt } from "../yaml/source.js";
import { notifySchema } from "./notify-schema.js";
import { providersSchema } from "./provider-schema.js";
import { runtimeSettingsShape } from "./runtime-schema.js";
import { schedulesSchema, targetPlaces } from "./schedules-schema.js";

const DURATION = "Write a duration with a unit (s, m, h, d or w), such as 30m.";

const count = (description: string) =>
  z.int().min(1, "Write a whole number of 1 or more.").nullish().describe(description);

const modelId = (band: string) =>
  z
    .string()
    .regex(/^\S+$/, "Write a model id, which has no spaces.")
    .nullish()
    .describe(`The model that ${band} stands for: an id, or PROVIDER/ID.`);

const rate = (kind: string) =>
  z.number().min(0, "Write an amount of 0 or more.").describe(`US dollars for a million ${kind}.`);

const rates = {
  input: rate("input tokens"),
  output: rate("output tokens"),
  cache_read: rate("tokens read from the cache"),
  cache_write: rate("tokens written to the cache"),
};

const tier = z.strictObject({
  above: z
    .int()
    .min(1, "Write a whole number of 1 or more.")
    .describe("A request with more prompt tokens than this, cached or not, pays these rates."),
  ...rates,
});

const price = z.strictObject({
  ...rates,
  tiers: z
    .array(tier)
    .refine(
      (tiers) => new Set(tiers.map(({ above }) => above)).size === tiers.length,
      'Give each tier its own "above".',
    )
    .optional()
    .describe("Other rates for long prompts."),
});

const budgetSettingsShape = {
  budget: budgetOrNoneSchema(
    "What each operation may spend, or none. Default: 100 million tokens.",
  ),
  daily_budget: budgetOrNoneSchema("What the whole workspace may spend in any 24 hours, or none."),
  prices: z
    .record(z.string(), price)
    .nullish()
    .describe("What each model costs, by its id, in the place of its list price."),
};

/** A pattern that stays within the workspace. */
const isInside = (glob: string) => !/^[/~]|(^|\/)\.\.(\/|$)/.test(glob);

const worktree = z.strictObject({
  base: z
    .string()
    .regex(/^[^\s\0-][^\s\0]*$/, "Write the name of a branch, such as main.")
    .nullish()
    .describe("The branch that work starts from and lands on. Default: the one checked out."),
  copy: z
    .array(
      z
        .string()
        .regex(/\S/, "Write a file's name or a glob, such as .env.test.")
        .refine(isInside, 'Write a path from the workspace\'s root, with no "..".'),
    )
    .nullish()
    .describe("Globs of files that git ignores, to copy into each worktree."),
  setup: text("A shell command that runs once in each worktree, before the first step."),
});

const paths = (description: string) =>
  z
    .array(z.string().regex(/^[^\0]*[^\s\0][^\0]*$/, "Write a path from the workspace's root."))
    .nullish()
    .describe(description);

const imports = z.strictObject({
  personas: paths("Folders of Claude Code agents, such as .claude/agents."),
  skills: paths("Folders of Agent Skills for personas to use, such as .claude/skills."),
  mcp: paths("Files that list MCP servers, such as .mcp.json."),
});

/** `nxs.yaml`. An unknown key is refused, so that a misspelt limit is not silently ignored. */
export const settingsSchema = z.strictObject({
  models: z
    .strictObject({
      intern: modelId("intern"),
      junior: modelId("junior"),
      senior: modelId("senior"),
      principal: modelId("principal"),
      haiku: modelId("haiku"),
      sonnet: modelId("sonnet"),
      opus: modelId("opus"),
      fable: modelId("fable"),
    })
    .nullish()
    .describe("The model of each stage and model name. One that is left out keeps its default."),
  providers: providersSchema,
  max_sessions: count("How many sessions run at once; the rest queue in order."),
  max_turns: count("How many model requests a session makes before it must answer."),
  import: imports.nullish().describe("The set-up that the project has for other tools."),
  ...runtimeSettingsShape,
  ...budgetSettingsShape,
  sandbox: sandboxSchema("What commands may read, write and reach, or off. Default: on."),
  deny: toolsSchema.describe("Tool calls that no persona may make, written like allowed-tools."),
  secrets: z
    .array(z.string().regex(/^[^\s=$*]+$/, "Write a variable's name, and not its value."))
    .nullish()
    .describe("Variables whose values are masked, besides those whose names look secret."),
  notify: notifySchema,
  schedules: schedulesSchema,
  worktree: worktree.nullish().describe("How the git worktree of an operation is made."),
  max_outage: z
    .string(DURATION)
    .refine((text) => parseDuration(text) !== undefined, DURATION)
    .nullish()
    .describe("How long a rate limit or an outage is waited out before the work is interrupted."),
});

/** The settings as written, without defaults, so the cache never holds outdated defaults. */
export type DeclaredSettings = Omit<z.infer<typeof settingsSchema>, "deny"> & {
  deny?: string[] | undefined;
};

export type ParsedSettings = Checked<DeclaredSettings> & { places?: Places };

export function parseSettings(text: string): ParsedSettings {
  const source = parseYaml(text).value;
  const { value, problems } = readYaml(text, settingsSchema);
  const deny = source && value ? readDenyRules(source, ["deny"]) : { problems: [] };
  return {
    ...(value && !hasErrors(deny.problems) && { value: { ...value, deny: deny.value } }),
    problems: [...problems, ...deny.problems],
    places: source && { ...placesAt(source, []), ...targetPlaces(source) },
  };
}
