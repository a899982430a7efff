import { z } from "zod";
import { nxsSchema, toolsSchema } from "../personas/schema.js";

const MODES = [
  "default",
  "manual",
  "auto",
  "acceptEdits",
  "dontAsk",
  "plan",
  "bypassPermissions",
] as const;

/**
 * The frontmatter of a Claude Code agent. Only the keys that restrict the agent must be valid. An invalid value of
 * any other key is ignored.
 */
export const agentSchema = z.looseObject({
  name: z.string().nullish(),
  description: z.string().nullish(),
  tools: toolsSchema,
  disallowedTools: toolsSchema,
  "disallowed-tools": toolsSchema,
  permissionMode: z.enum(MODES).nullish(),
  maxTurns: z.int().min(1, "Write a whole number of 1 or more.").nullish(),
  isolation: z.enum(["worktree", "none"]).nullish(),
  hooks: z.unknown().optional(),
  model: z.string().nullish().catch(undefined),
  skills: z
    .union([z.string(), z.array(z.string())])
    .nullish()
    .catch(undefined),
  mcpServers: z
    .union([z.array(z.unknown()), z.unknown().transform((one) => [one])])
    .nullish()
    .transform((servers) => servers?.filter(Boolean))
    .optional(),
  omitClaudeMd: z.boolean().nullish().catch(undefined),
  nxs: nxsSchema.nullish(),
});

export type AgentFields = z.infer<typeof agentSchema>;
