/** The parts of `mcp__SERVER__TOOL`. A name that stops after the server stands for all its tools. */
export function parseMcpName(name: string): { server: string; tool: string } | undefined {
  const [, server, tool = "*"] = /^mcp__(.*?)(?:__(.*))?$/s.exec(name) ?? [];
  return server === undefined ? undefined : { server, tool };
}

/** The name that a model calls a server's tool by, in the characters and length the API allows. */
export function mcpName(server: string, tool: string): string {
  return `mcp__${server}__${tool.replace(/[^\w-]/g, "_")}`.slice(0, 128);
}
