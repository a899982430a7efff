import { join } from "node:path";
import { modelVariables } from "@troupe/models";
import { type Turn, wholePrompt } from "../turn/turn.js";

export interface ClaudeCodeOptions {
  /** The session's own folder. Claude Code keeps the conversation there, and reads no other configuration. */
  folder: string;
  /** Whether the layers are added to Claude Code's own system prompt, or replace it. */
  preset: boolean;
}

const SWITCHES = {
  // The tools that Troupe serves keep their names.
  CLAUDE_AGENT_SDK_MCP_NO_PREFIX: "1",
  ENABLE_TOOL_SEARCH: "false",
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  CLAUDE_CODE_DISABLE_AUTO_MEMORY: "1",
  CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: "1",
  // Responses are recorded from their stream.
  CLAUDE_CODE_DISABLE_NONSTREAMING_FALLBACK: "1",
};

/** What Claude Code is started with. Nothing but the persona's declaration shapes the session. */
export function sessionOptions(turn: Turn, { folder, preset }: ClaudeCodeOptions) {
  const prompt = wholePrompt(turn.system);
  const inherited = Object.entries(turn.shellEnv()).filter(([name]) => !name.startsWith("CLAUDE"));
  return {
    cwd: turn.access.root,
    model: turn.model,
    effort: turn.effort,
    systemPrompt: preset ? { type: "preset", preset: "claude_code", append: prompt } : prompt,
    env: {
      ...Object.fromEntries(inherited),
      ...SWITCHES,
      CLAUDE_CONFIG_DIR: folder,
      // It keeps a copy of each attachment there.
      CLAUDE_CODE_TMPDIR: join(folder, "tmp"),
      XDG_CACHE_HOME: join(folder, "cache"),
    },
    // Over its standard input, since other processes can read its arguments and its environment.
    settings: { env: modelVariables(turn.credentials()) },
    settingsDelivery: "initialize",
    settingSources: [],
    strictMcpConfig: true,
    permissionMode: "dontAsk",
    // A message is text: no `@path` in it is read, and no `/command` is run.
    verbatimPrompts: true,
    includePartialMessages: true,
  };
}
