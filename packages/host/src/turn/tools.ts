import { joinLayers, mcpTexts } from "@troupe/composer";
import { rootOf, type Session, type State } from "@troupe/coordinator";
import { nearest, oneLine, parseMcpName } from "@troupe/core";
import { grantsExtraTool, namedServers, ruleAgainstTool } from "@troupe/permissions";
import type { ExtraTool, Turn } from "@troupe/runtime";
import type { McpConnection, McpToolListing } from "@troupe/runtime/mcp";
import { type Catalogue, type SessionSpec, skillsOf } from "@troupe/workspace";
import { callIdOf } from "./call-id.js";
import { currentSession } from "./session.js";
import { skillTool } from "./skill-tool.js";
import { logSpec } from "./spec.js";
import type { TurnWriter } from "./writer.js";

/** An app's tool as one session has it. */
export type ToolFor = (
  caller: Record<"persona" | "thread" | "session" | "root" | "cwd", string> & {
    refs: Readonly<Record<string, string>>;
  },
  callIdOf: (id: string | undefined) => string,
) => ExtraTool;

interface Owner {
  writer: TurnWriter;
  spec: SessionSpec;
  /** `state`, `catalogue` and `session` are as they were when the turn began. */
  state: State;
  catalogue: Catalogue;
  session: Session;
  appTools: ReadonlyMap<string, ToolFor>;
}

/** Runs a turn with the tools that its persona has beyond the built-in ones, and then lets go of them. */
export async function withTools<T>(
  owner: Owner,
  turn: Turn,
  run: (turn: Turn) => Promise<T>,
): Promise<T> {
  const servers = serversOf(owner, turn);
  const ofApp = [...skillToolOf(owner), ...appToolsOf(owner, turn.access.root)];
  if (servers.length === 0 || turn.hasReplied()) return run(Object.assign(turn, { tools: ofApp }));
  owner.writer.mayHaveProcesses = true;
  const { McpConnection } = await import("@troupe/runtime/mcp");
  const place = { cwd: turn.access.root, env: turn.shellEnv(), processes: turn.processes };
  const connections = servers.map(
    ([name, server]) => new McpConnection(name, server, place, turn.secrets.mask),
  );
  try {
    const { spec } = owner;
    if (!spec.mcpTools || !hasResponded(turn)) await freezeTools(owner, turn, connections);
    const tools = connections.flatMap((connection) => toolsOn(connection, spec.mcpTools ?? []));
    const system = withInstructions(turn.system, spec);
    return await run({ ...turn, system, tools: [...ofApp, ...tools] });
  } finally {
    await Promise.all(connections.map((connection) => connection.close()));
  }
}

/** Until a model has accepted the tools, a resumed session lists them again: the server may have been fixed. */
function hasResponded({ transcript }: Turn): boolean {
  const kinds = () => transcript.read().map(({ kind }) => kind);
  return (
    transcript.news !== undefined ||
    kinds().some((kind) => kind === "response" || kind === "compaction")
  );
}

function withInstructions(system: Turn["system"], { mcpInstructions: text }: SessionSpec) {
  return text ? { ...system, layers: joinLayers([{ text: system.layers }, { text }]) } : system;
}

function skillToolOf({ catalogue, session: { role, persona: handle } }: Owner): ExtraTool[] {
  const persona = role === "summary" ? undefined : catalogue.persona(handle);
  return persona?.uses ? [skillTool(skillsOf(catalogue, persona).offered)] : [];
}

/** All the app's tools. A runtime offers and runs only those that the persona names. */
function appToolsOf(
  { writer: { ref }, state, session, appTools }: Owner,
  cwd: string,
): ExtraTool[] {
  if (appTools.size === 0) return [];
  const { id, persona, thread } = session;
  const refs = Object.freeze({ ...rootOf(state).refs });
  const caller = { persona, thread, session: id, root: ref.operation, refs, cwd };
  return [...appTools.values()].map((toolFor) => toolFor(caller, (id) => callIdOf(ref, id)));
}

function serversOf({ catalogue }: Owner, { access }: Turn) {
  const declared = Object.entries(catalogue.settings.mcpServers ?? {});
  return declared.filter(([name]) => namedServers(access).includes(name));
}

/** Servers are asked once for each session: a list that changed would void the prompt cache. */
async function freezeTools(
  { writer: { ref }, spec }: Owner,
  turn: Turn,
  connections: McpConnection[],
) {
  const { storage, session } = ref;
  const offers = await Promise.all(connections.map((server) => server.offer(turn.signal)));
  const listed = offers.flatMap(({ tools }) => tools);
  const faults = offers.flatMap(({ faults }) => faults);
  const misspelt = misspeltDenials(turn, listed).filter(
    ({ rule }) => !faults.some(({ name }) => name && ruleAgainstTool([rule], name)),
  );
  const mcpTools = listed.filter(
    ({ name }) =>
      grantsExtraTool(turn.access, name) && !misspelt.some(({ meant }) => meant === name),
  );
  const inUse = offers.filter(({ tools }) => tools.some((tool) => mcpTools.includes(tool)));
  const frozen = {
    ...spec,
    tools: [
      ...spec.tools.filter((name) => !parseMcpName(name)),
      ...mcpTools.map(({ name }) => name),
    ],
    mcpTools,
    mcpInstructions: mcpTexts.instructions(inUse),
  };
  await storage.writeSoon((store) => store.specs.replace(session, frozen));
  Object.assign(spec, frozen);
  logSpec(storage.files, currentSession(ref), frozen);
  const warnings = [
    ...faults
      .filter(({ name }) => !name || grantsExtraTool(turn.access, name))
      .map(({ msg }) => oneLine(msg)),
    ...unmatchedRules(turn, [...listed, ...faults]).map((rule) => `no MCP server offers ${rule}`),
    ...misspelt.map(({ rule, meant }) => {
      const instead = meant ? `${meant} is denied in its place` : "it denies nothing";
      return `no MCP server offers what the deny rule ${rule} names, so ${instead}`;
    }),
  ];
  for (const text of warnings)
    turn.transcript.append({ kind: "output", text: `warning: ${text}.` });
}

/** The deny rules that name none of their server's tools, each with the tool that it comes close to. */
function misspeltDenials({ access }: Turn, tools: McpToolListing[]) {
  return (access.deny ?? []).flatMap((rule) => {
    const named = parseMcpName(rule.replace(/\(.*/s, ""));
    const own = tools.filter(({ server }) => server === named?.server);
    if (!named || own.length === 0) return [];
    if (own.some(({ name }) => ruleAgainstTool([rule], name))) return [];
    const close = nearest(
      named.tool,
      own.map(({ tool }) => tool),
    );
    return [{ rule, meant: own.find(({ tool }) => tool === close)?.name }];
  });
}

function unmatchedRules({ access }: Turn, tools: { name?: string }[]): string[] {
  return (access.rules ?? [])
    .filter((rule) => parseMcpName(rule) && !ruleAgainstTool(access.deny, rule))
    .filter(
      (rule) =>
        !tools.some(({ name = "" }) => grantsExtraTool({ mode: access.mode, rules: [rule] }, name)),
    );
}

function toolsOn(connection: McpConnection, listings: McpToolListing[]): ExtraTool[] {
  return listings
    .filter(({ server }) => server === connection.name)
    .map(({ server: _, tool, renamed, ...definition }) => ({
      ...definition,
      call: (input, signal) => connection.call({ tool, renamed }, input, signal),
    }));
}
