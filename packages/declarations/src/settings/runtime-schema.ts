import { parseDuration } from "@troupe/core";
import { z } from "zod";
import { NAMED_RUNTIMES } from "../domain/persona.js";
import { text } from "../fields/schema.js";

const PLACEHOLDERS = ["{prompt_file}", "{message_file}", "{model}"];
const LONGEST_TIMEOUT_MS = 24 * 3_600_000;

const word = z.string().regex(/^[^\0]*$/, "Remove the NUL character.");
const words = (each: z.ZodString) =>
  z.array(each).refine(([program]) => program?.trim(), "List the program, then its arguments.");

/** Other braces are passed to the program unchanged, as in a JSON argument or `${HOME}`. */
const hasKnownPlaceholders = (text: string) =>
  (text.match(/(?<!\$)\{\w+[_-]file\}/gi) ?? []).every((found) => PLACEHOLDERS.includes(found));

const declaredRuntime = z
  .strictObject({
    command: words(
      word.refine(hasKnownPlaceholders, `The placeholders are ${PLACEHOLDERS.join(", ")}.`),
    )
      .optional()
      .describe(`The program and its arguments, which may hold ${PLACEHOLDERS.join(", ")}.`),
    acp: words(
      word.refine(
        (text) => !/\{(prompt|message)_file\}/.test(text),
        "The only placeholder is {model}.",
      ),
    )
      .optional()
      .describe("An agent that speaks the Agent Client Protocol: its program and arguments."),
  })
  .refine(({ command, acp }) => !command !== !acp, 'Give either "command" or "acp".');

/** An argument may be a shell script, so a `${…}` that is not one of our references is left as written. */
const argument = word.refine(
  (text) => !text.includes("${ANTHROPIC_"),
  "The model's credentials are never passed on. Give the server a variable of its own.",
);

const withReferences = argument.refine(
  (text) => !/\$\{(?![A-Za-z_]\w*(:-[^}]*)?\})/.test(text),
  `Refer to an environment variable as \${NAME} or \${NAME:-default}.`,
);

const variables = (description: string) =>
  z.record(z.string(), withReferences).nullish().describe(description);

const isTimeout = (text: string) => {
  const ms = parseDuration(text);
  return ms !== undefined && ms > 0 && ms <= LONGEST_TIMEOUT_MS;
};

const mcpServer = z
  .strictObject({
    command: z
      .union([argument.min(1, "Name the program."), words(argument)])
      .nullish()
      .describe(
        "The program that serves on standard input and output, or a list with its arguments.",
      ),
    args: z.array(argument).nullish().describe("The program's arguments."),
    env: variables("The program's variables. A value may refer to the host's variables."),
    url: withReferences
      .regex(/^(https?:\/\/\S|\$\{)/, "Write an address that starts with http:// or https://.")
      .nullish()
      .describe("The address of a server that speaks streamable HTTP."),
    headers: variables("Sent with each request. A value may refer to the host's variables."),
    timeout: z
      .string()
      .refine(isTimeout, "Write a duration of at most 24h, such as 30s or 5m.")
      .nullish()
      .describe("How long the server may take to start, and to answer a call. Default: 2m."),
  })
  .refine(
    ({ command, args, env, url, headers }) => (command ? !url && !headers : url && !args && !env),
    'Give either "command" (with "args" and "env") or "url" (with "headers").',
  );

function named<T extends z.ZodType>(entry: T, isName: (name: string) => boolean, remedy: string) {
  return z.record(z.string().refine(isName, remedy), entry);
}

/** Two underscores are not allowed: in a tool's name they separate the server from the tool. */
const isPlain = (name: string) => /^(?=.{1,40}$)[a-z0-9-]+(_[a-z0-9-]+)*$/i.test(name);
const PLAIN = "Name it with at most 40 letters, digits, hyphens and single underscores";

export const runtimeSettingsShape = {
  runtime: text("What personas run on: anthropic (the default), claude-code, or one of runtimes."),
  runtimes: named(
    declaredRuntime,
    (name) => isPlain(name) && !NAMED_RUNTIMES.some((taken) => taken === name),
    `${PLAIN}, and not ${NAMED_RUNTIMES.join(" or ")}.`,
  )
    .nullish()
    .describe("Other agents that personas can run on, by name."),
  mcp_servers: named(mcpServer, isPlain, `${PLAIN}.`)
    .nullish()
    .describe("MCP servers whose tools personas may name, as mcp__SERVER__TOOL."),
};

export type DeclaredRuntimes = z.infer<z.ZodObject<typeof runtimeSettingsShape>>;
