import { existsSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { findPersona, type Party, type Session } from "@troupe/coordinator";
import { runtimeKind } from "@troupe/declarations";
import type { Runtime } from "@troupe/runtime";
import type { Catalogue, Grace } from "@troupe/workspace";
import type { Logger } from "../monitor/logger.js";
import { monitored } from "../monitor/monitor.js";
import type { SenderFor, SessionRef } from "./session.js";
import type { ToolFor } from "./tools.js";
import type { TurnWriter } from "./writer.js";

/** Shorter than the 30 days after which Claude Code deletes a conversation without a word. */
const FOLDERS_KEPT_MS = 14 * 24 * 60 * 60 * 1000;

/** What the app that embeds this process brings, under the names that declarations use. */
export interface App {
  tools: ReadonlyMap<string, ToolFor>;
  runtimes: ReadonlyMap<string, RuntimeFor>;
  /** The names of all these tools and runtimes, in the form in which sessions require them. */
  offers: readonly string[];
  /** In a test of the team: runs every session, so that no model is asked and no runtime started. */
  scripted?: RuntimeFor;
  /** How many calls of its tools are being waited for. */
  calls?: { readonly running: number };
  /** How long running tool calls may still take once the host is leaving. Default: no time. */
  graceMs?: number;
  /** Default: the workspace's host log. */
  logger?: Logger | undefined;
  traceText?: boolean;
}

export type RuntimeFor = (writer: TurnWriter, senderFor: SenderFor) => Runtime;

// Even for a module that is loaded, `import` resolves its path again, which a quick turn would feel.
let builtIn: Promise<typeof import("@troupe/runtime/built-in")> | undefined;

/** The runtime of a session. Each is loaded when a session first needs it. */
export async function runtimeFor(
  writer: TurnWriter,
  catalogue: Catalogue,
  session: Session,
  { app, senderFor }: { app: App; senderFor: SenderFor },
  grace: Grace,
): Promise<Runtime> {
  if (app.scripted) return app.scripted(writer, senderFor);
  const runtime = await declaredRuntime(writer, catalogue, session, { app, senderFor });
  return monitored(runtime, { secrets: writer.secrets, ...writer.ref }, app, grace);
}

async function declaredRuntime(
  writer: TurnWriter,
  catalogue: Catalogue,
  session: Session,
  { app, senderFor }: { app: App; senderFor: SenderFor },
): Promise<Runtime> {
  const { files, clock } = writer.ref.storage;
  const persona = session.role === "summary" ? undefined : findPersona(catalogue, session.persona);
  const name = persona?.runtime ?? "";
  const folderOf = (...path: string[]) => join(files.sessions, ...path);
  switch (runtimeKind(persona ?? {})) {
    case "anthropic":
      builtIn ??= import("@troupe/runtime/built-in");
      return (await builtIn).builtInRuntime;
    case "claude-code": {
      dropIdleFolders(folderOf(), clock.now());
      const { claudeCodeRuntime } = await import("@troupe/runtime/claude-code");
      return claudeCodeRuntime({
        folder: folderOf(session.id),
        preset: persona?.basePrompt !== "none",
      });
    }
    case "app":
      return app.runtimes.get(name)?.(writer, senderFor) ?? lacking(name);
    case "command": {
      const { command, acp } = catalogue.settings.runtimes?.[name] ?? {};
      const folder = folderOf(session.id);
      if (acp) {
        dropIdleFolders(folderOf(), clock.now());
        return (await import("@troupe/runtime/acp")).acpRuntime({ name, acp, folder });
      }
      if (!command) throw new Error(`The runtime ${name} was not frozen with this operation`);
      const { commandRuntime } = await import("@troupe/runtime/command");
      const sent = () => sentBy(writer.ref);
      return commandRuntime({ name, command, folder, sent });
    }
  }
}

/** A stand-in for a runtime that this host lacks. It can only end a turn that has already answered. */
function lacking(name: string): Runtime {
  return {
    async runTurn(turn) {
      if (!turn.hasReplied()) throw new Error(`This host does not have the runtime ${name}`);
      return { kind: "ended" };
    },
  };
}

function sentBy({ storage: { store }, operation, session }: SessionRef) {
  const isIt = (party: Party) => party.kind === "session" && party.session === session;
  return store.operations
    .load(operation)
    .threads.values()
    .filter((thread) => thread.session === session || isIt(thread.opener))
    .flatMap(({ id }) => store.messages.inThread(id))
    .filter(({ from }) => isIt(from))
    .sort((a, b) => a.at - b.at);
}

/** Deletes what runtimes keep for sessions that have long had no turn. Their transcripts stand in for it. */
export function dropIdleFolders(parent: string, now: number): void {
  for (const name of existsSync(parent) ? readdirSync(parent) : []) {
    const folder = join(parent, name);
    if (now - statSync(folder).mtimeMs > FOLDERS_KEPT_MS)
      rmSync(folder, { recursive: true, force: true });
  }
}
