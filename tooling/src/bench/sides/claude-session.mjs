// One session of the Claude Agent SDK, with Troupe's built-in tools and no settings of its own.
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";

const entry = createRequire(`${process.argv[2]}/`).resolve("@anthropic-ai/claude-agent-sdk");
const { query } = await import(pathToFileURL(entry).href);
const tools = ["Bash", "Read", "Write", "Edit", "Glob", "Grep"];
const options = { tools, settingSources: [], permissionMode: "default" };
for await (const message of query({ prompt: "Go.", options })) {
  if (message.type === "result") console.log(message.result);
}
