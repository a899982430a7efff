import { TroupeError } from "@troupe/core";
import type { Command } from "./decision/commands.js";

/** A person's own agent may only send and reply, and not with `accept`. All else is for the person to decide. */
export function checkAgent(command: Command): void {
  if (!("from" in command) || command.from.kind !== "person" || command.from.via !== "agent")
    return;
  const verb = command.type === "reply" && command.flag === "accept" ? "accept" : command.type;
  if (verb === "send" || verb === "reply") return;
  const msg = `Only a person may ${verb} an operation's work. If it is needed, ask the person you work for.`;
  throw new TroupeError("refused", "people_only", msg);
}
