import { EVENTS } from "./event.js";
import type { HookGroup, Settings } from "./settings-file.js";

/** Ends each of our hook commands, so that a later install recognises them. */
const MARK = "# troupe-guards";

/** The settings with exactly one hook of ours on each event. `program` is shell code that runs `nxs`. */
export function withHooks(settings: Settings, program: string): Settings {
  const hooks = { ...settings.hooks };
  for (const event of EVENTS) {
    const handler = { type: "command", command: commandFor(event, program) };
    const ours = { ...(event === "PreToolUse" && { matcher: "*" }), hooks: [handler] };
    const groups = hooks[event] ?? [];
    const others = withoutOurs(groups);
    const place = groups.findIndex((group) => group.hooks?.some(isOurs));
    others.splice(place < 0 ? others.length : place, 0, ours);
    hooks[event] = others;
  }
  return { ...settings, hooks };
}

/** The settings without our hooks, and without whatever held nothing else. */
export function withoutHooks(settings: Settings): Settings {
  const { hooks: _, ...rest } = settings;
  const hooks = { ...settings.hooks };
  const events = EVENTS.filter((event) => hooks[event]?.some((group) => group.hooks?.some(isOurs)));
  if (events.length === 0) return settings;
  for (const event of events) {
    const others = withoutOurs(hooks[event] ?? []);
    if (others.length > 0) hooks[event] = others;
    else delete hooks[event];
  }
  return Object.keys(hooks).length > 0 ? { ...settings, hooks } : rest;
}

/**
 * Claude Code runs a call after any failure of its hook but exit code 2, so the shell turns a crash or
 * a missing program into that. On the other events, 2 would stop a compaction or prolong a turn.
 */
function commandFor(event: string, program: string): string {
  const failure = event === "PreToolUse" ? 2 : 1;
  return `cd "\${CLAUDE_PROJECT_DIR:-.}" && ${program} hook run || exit ${failure} ${MARK}`;
}

function withoutOurs(groups: HookGroup[]): HookGroup[] {
  return groups.flatMap((group) => {
    if (!group.hooks?.some(isOurs)) return [group];
    const hooks = group.hooks.filter((handler) => !isOurs(handler));
    return hooks.length > 0 ? [{ ...group, hooks }] : [];
  });
}

function isOurs({ command }: { command?: unknown }): boolean {
  return typeof command === "string" && command.endsWith(MARK);
}
