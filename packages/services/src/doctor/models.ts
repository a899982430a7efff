import { toolTexts } from "@troupe/composer";
import { type Clock, formatDuration, inputOf, routeOf } from "@troupe/core";
import { modelUses, type Team } from "@troupe/declarations";
import type { Environment } from "@troupe/exec";
import {
  type Access,
  accessProblem,
  connect,
  hasCredentials,
  type ModelResponse,
  modelVariables,
  providerKey,
} from "@troupe/models";
import type { HostState } from "@troupe/workspace";
import { broken, type CheckResult, fine, warning } from "./results.js";

/** A local server may have to load its model first. */
const PATIENCE_MS = 120_000;

/** The models that Troupe itself calls. With no persona yet, the default stage's model. */
export function modelsOf({ personas, channels, settings }: Team): string[] {
  if (personas.length === 0) return settings.runtime ? [] : [settings.models.junior];
  const byHandle = new Map(personas.map((persona) => [persona.handle, persona]));
  const uses = modelUses([...byHandle.keys(), ...channels.map(({ name }) => name)], {
    settings,
    persona: (handle) => byHandle.get(handle),
    channel: (name) => channels.find((channel) => channel.name === name),
  });
  return [...new Set(uses.map(({ model }) => model))];
}

function accessTo(model: string, { settings }: Team, env: Environment): Access {
  const route = routeOf(settings, model);
  return {
    route,
    env,
    credentials: route ? providerKey(route.provider, env) : modelVariables(env),
  };
}

export function checkKeys(env: Environment, team: Team, host: HostState | undefined): CheckResult {
  const accesses = modelsOf(team).map((model) => accessTo(model, team, env));
  const routed = accesses.filter(({ route }) => route);
  const problem = routed.map(accessProblem).find(Boolean);
  if (problem) return broken(`${problem.cause}.`, `${problem.remedy}.`);
  const needsAnthropic = routed.length < accesses.length;
  if (routed.length > 0 && !needsAnthropic)
    return fine("No provider in use lacks one. `nxs doctor --live` tries them.");
  if (hasCredentials(modelVariables(env))) return fine("Set. `nxs doctor --live` tries it.");
  if (host?.hasCredentials) return fine("Not set here, but the running host has one.");
  if (!needsAnthropic) return fine("None is set, and no persona needs one.");
  return broken("No model key is set.", "Set ANTHROPIC_API_KEY.");
}

/** Makes one small request with a tool, as a session would, and says what came of it. */
export async function tryModel(
  model: string,
  team: Team,
  { env, clock }: { env: Environment; clock: Clock },
): Promise<CheckResult> {
  const access = accessTo(model, team, env);
  const problem = accessProblem(access);
  if (problem) return broken(`${model}: ${problem.cause}.`, `${problem.remedy}.`);
  const { system, ask, description } = toolTexts.probe;
  const properties = { word: { type: "string" } };
  const signal = AbortSignal.timeout(PATIENCE_MS);
  const began = clock.now();
  const result = await connect(access).respond(
    {
      model,
      system: [system],
      tools: [{ name: "echo", description, inputSchema: { type: "object", properties } }],
      messages: [{ role: "user", blocks: [{ type: "text", text: ask }] }],
      continues: false,
      placeholder: toolTexts.response.nothing,
    },
    { signal, clock, onStart() {}, onProgress() {} },
  );
  if (result.kind === "response") return judge(model, result, clock.now() - began);
  const { failure } = result;
  if (signal.aborted) {
    return broken(`${model} took over ${formatDuration(PATIENCE_MS)}.`, "Check its server.");
  }
  return failure.kind === "unsendable"
    ? broken(`${model} has no room even for a short request.`, "Give its server a larger context.")
    : broken(`${model}: ${failure.cause}.`, `${failure.remedy}.`);
}

function judge(model: string, response: ModelResponse, tookMs: number): CheckResult {
  const { blocks, usage, estimated } = response;
  const answered = `${model} answered in ${(tookMs / 1000).toFixed(1)}s`;
  if (!blocks.some((it) => it.type === "tool_call" && it.name === "echo" && !it.cutOff)) {
    return broken(
      `${answered}, but made no proper call of the tool. A persona does everything through tools.`,
      "Choose a model that calls tools, and turn that on in its server.",
    );
  }
  if (estimated) {
    return warning(
      `${answered} and called the tool, but its server did not count the tokens.`,
      "Budgets go by an estimate for it. Set a limit with the provider too.",
    );
  }
  return fine(
    `${answered} and called the tool: ${inputOf(usage)} tokens in, ${usage.output_tokens} out.`,
  );
}
