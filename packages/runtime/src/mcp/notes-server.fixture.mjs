// An MCP server for tests. Run as a program, it serves on standard input and output.
import { spawn } from "node:child_process";
import { appendFileSync } from "node:fs";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";

const text = (text) => ({ content: [{ type: "text", text }] });

const TOOLS = {
  add({ note }) {
    appendFileSync("notes.txt", `${note}\n`);
    return text(`Added ${note}.`);
  },
  "read.env": () => text(JSON.stringify(process.env)),
  picture: () => ({ content: [{ type: "image", data: "", mimeType: "image/png" }] }),
  flood: () => text("x".repeat(11 * 2 ** 20)),
  refuse() {
    throw new Error("Not today");
  },
  hang() {
    const helper = spawn("sleep", ["600"], { stdio: "ignore" });
    appendFileSync("pids", `${process.pid} ${helper.pid}`);
    return new Promise(() => {});
  },
  die() {
    console.error(`Bad token ${process.env.TOKEN}`);
    process.exit(3);
  },
};

/** It lists its tools in two pages. */
export function notesServer() {
  const server = new Server({ name: "notes", version: "1" }, { capabilities: { tools: {} } });
  const tools = Object.keys(TOOLS).map((name) => ({ name, inputSchema: { type: "object" } }));
  server.setRequestHandler(ListToolsRequestSchema, ({ params }) =>
    params?.cursor ? { tools: tools.slice(2) } : { tools: tools.slice(0, 2), nextCursor: "2" },
  );
  server.setRequestHandler(CallToolRequestSchema, ({ params }) =>
    TOOLS[params.name](params.arguments),
  );
  return server;
}

if (process.argv[1] === import.meta.filename) {
  console.log("A line that is no message.");
  await notesServer().connect(new StdioServerTransport());
}
