import type { Call } from "../workspace/call.js";
import { parseEvent } from "./event.js";
import { readingsOf } from "./readings.js";

export type HookOutput = Record<string, unknown>;

export async function answer(call: Call, json: string): Promise<HookOutput> {
  const event = parseEvent(json);
  const readings = readingsOf(call.site.files, event.reader);
  switch (event.name) {
    case "PreToolUse":
      return (await import("./guard.js")).guardCall(call, event.reader, event.use);
    case "Stop":
      return (await import("./guard.js")).guardEnding(call, event.reader);
    case "PostToolBatch":
      readings.deliver();
      return {};
    case "PreCompact":
      readings.lapse();
      return {};
    case "SessionStart":
      readings.lapse();
      readings.dropOldSessions(call.site.clock.now());
      return {};
  }
}
