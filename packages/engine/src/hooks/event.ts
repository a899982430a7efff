import { errorMessage, TroupeError } from "@troupe/core";

/** One context window: a session's main one, or a subagent's. */
export interface Reader {
  session: string;
  agent: string | undefined;
}

export interface ToolUse {
  name: string;
  input: unknown;
  cwd: string | undefined;
}

export type HookEvent =
  | { name: "PreToolUse"; reader: Reader; use: ToolUse }
  | { name: Exclude<(typeof EVENTS)[number], "PreToolUse">; reader: Reader };

export const EVENTS = [
  "PreToolUse",
  "PostToolBatch",
  "Stop",
  "PreCompact",
  "SessionStart",
] as const;

/** Read by hand, because loading zod would slow down every tool call. */
export function parseEvent(json: string): HookEvent {
  const fields = fieldsOf(json);
  const text = (key: string): string => {
    const value = fields[key];
    if (typeof value === "string" && value !== "") return value;
    throw badInput(`${key} is missing or is not text`);
  };
  const optional = (key: string) => (fields[key] ? text(key) : undefined);

  const given = text("hook_event_name");
  const name = EVENTS.find((known) => known === given);
  if (!name) throw badInput(`the event ${JSON.stringify(given)} is none of ${EVENTS.join(", ")}`);
  const reader = { session: text("session_id"), agent: optional("agent_id") };
  if (name !== "PreToolUse") return { name, reader };
  const use = { name: text("tool_name"), input: fields.tool_input, cwd: optional("cwd") };
  return { name, reader, use };
}

function fieldsOf(json: string): Record<string, unknown> {
  try {
    return Object(JSON.parse(json));
  } catch (error) {
    throw badInput(errorMessage(error));
  }
}

function badInput(why: string): TroupeError {
  return new TroupeError(
    "validation",
    "invalid_hook_input",
    `This is not a hook event of Claude Code: ${why}. Run \`nxs hook install\` to set the hooks up afresh.`,
  );
}
