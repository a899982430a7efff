import { z } from "zod";

const ADDRESS = "Write an address that starts with http:// or https://.";

/** The settings are stored with each operation, so an address may not hold credentials. */
const baseUrl = z
  .string()
  .refine((text) => /^https?:\/\/[^\s/]\S*$/i.test(text) && URL.canParse(text), ADDRESS)
  .refine(
    (text) => !/^[^/]*\/\/[^/]*@|[?#]/.test(text),
    "Leave out the password or the query, and name the key's variable in key_env.",
  )
  .refine(
    (text) => !/\/chat\/completions\/?$/.test(text),
    "Leave out /chat/completions. The address usually ends in /v1.",
  );

const word = (example: string) =>
  z.string().regex(/^[a-z0-9][a-z0-9.:-]*$/, `Write a name such as ${example}.`);

const provider = z
  .strictObject({
    kind: z
      .enum(["openai", "bedrock", "vertex"])
      .describe("openai is any server of Chat Completions. The others serve Claude."),
    base_url: baseUrl.nullish().describe("The server's address. A cloud has its own by default."),
    key_env: z
      .string()
      .regex(/^[A-Z_][A-Z0-9_]*$/, "Write the name of a variable, in capitals, and not the key.")
      .refine(
        (name) => !/^(ANTHROPIC_|NX[CS]_|(PATH|HOME)$)/.test(name),
        "Give the provider a variable of its own.",
      )
      .nullish()
      .describe("The variable that holds its key. It is kept from commands, and masked."),
    context_window: z
      .int()
      .min(1024, "Write a number of tokens, of 1024 or more.")
      .nullish()
      .describe("How many tokens its models read. Default for openai: 32768."),
    region: word("eu-west-1 or europe-west1").nullish().describe("For bedrock and vertex."),
    project: word("my-project").nullish().describe("For vertex: the Google Cloud project's id."),
  })
  .refine(
    (it) => it.kind !== "openai" || (it.base_url && !it.region && !it.project),
    'The kind openai needs "base_url", and takes no "region" or "project".',
  )
  .refine(
    (it) => it.kind !== "bedrock" || (it.region && !it.project),
    'The kind bedrock needs "region", and takes no "project".',
  )
  .refine(
    (it) => it.kind !== "vertex" || (it.region && it.project),
    'The kind vertex needs "project" and "region".',
  );

export const providersSchema = z
  .record(
    z.string().regex(/^[a-z0-9][\w-]{0,39}$/i, "Name it with at most 40 letters, digits, - and _."),
    provider,
  )
  .nullish()
  .describe("Servers of models other than Anthropic's API. A model of one is written NAME/ID.");
