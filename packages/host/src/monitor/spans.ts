// Spans by OpenTelemetry's GenAI conventions 0.1. This file is loaded only in a process that traces. The bundle has its
// own copy of the API, which finds the app's provider only if the app's copy is no older. So the bundled copy is the
// oldest version, and must not be upgraded.
import {
  type Context,
  context,
  ROOT_CONTEXT,
  type Span,
  type SpanAttributes,
  SpanKind,
  SpanStatusCode,
  trace,
} from "@opentelemetry/api";
import { pendingEffects, resultOf, rootOf, sessionOf } from "@troupe/coordinator";
import { inputOf, oneLine, type Secrets, type Usage } from "@troupe/core";
import { type ModelResponse, textOf } from "@troupe/models";
import type { SendRequest, ToolCall, ToolResult, Turn, TurnOutcome } from "@troupe/runtime";
import { catalogueOfState, type Storage } from "@troupe/workspace";

const PROVIDERS = { openai: "openai", bedrock: "aws.bedrock", vertex: "gcp.vertex_ai" };
const LONGEST_NAME = 128;

export interface Traced {
  storage: Storage;
  operation: string;
  session: string;
  secrets: Secrets;
}

function start(
  parent: Context,
  [action, target]: [string, string],
  attributes: SpanAttributes,
  kind = SpanKind.INTERNAL,
): Span {
  const options = { kind, attributes: { "gen_ai.operation.name": action, ...attributes } };
  return trace.getTracer("@troupe/suite").startSpan(`${action} ${target}`, options, parent);
}

/** An error's message may quote anything, so a span has only its type. */
function fail(span: Span, type: string): void {
  span.setAttribute("error.type", type).setStatus({ code: SpanStatusCode.ERROR });
}

const typeOf = (error: unknown) => (error instanceof Error ? error.name : "_OTHER");

/** What the work starts, such as the app's own requests, becomes a child of the span. */
async function within<T>(
  span: Span,
  work: () => Promise<T>,
  record: (result: T) => void,
): Promise<T> {
  try {
    const result = await context.with(trace.setSpan(ROOT_CONTEXT, span), work);
    record(result);
    return result;
  } catch (error) {
    fail(span, typeOf(error));
    throw error;
  } finally {
    span.end();
  }
}

/** The span of one turn, and those of its requests and calls. */
export class TurnSpans {
  readonly #operations: OperationSpans;
  #context = ROOT_CONTEXT;
  #model: SpanAttributes = {};

  constructor(
    readonly traced: Traced,
    readonly withText: boolean,
  ) {
    this.#operations = operationSpansOf(traced.storage);
  }

  async turn({ model, route }: Turn, run: () => Promise<TurnOutcome>): Promise<TurnOutcome> {
    const { storage, operation, session } = this.traced;
    const { persona, thread } = sessionOf(storage.store.operations.load(operation), session);
    this.#model = {
      "gen_ai.provider.name": route ? PROVIDERS[route.provider.kind] : "anthropic",
      "gen_ai.request.model": route?.id ?? model,
      "gen_ai.conversation.id": session,
    };
    const span = start(this.#operations.enter(this.traced), ["invoke_agent", persona], {
      "gen_ai.agent.name": persona,
      "gen_ai.conversation.id": session,
      "troupe.root": operation,
      "troupe.thread": thread,
    });
    this.#context = trace.setSpan(ROOT_CONTEXT, span);
    try {
      return await within(span, run, (outcome) => {
        if (outcome.kind !== "ended") fail(span, outcome.kind === "stuck" ? "stuck" : outcome.code);
      });
    } finally {
      this.#operations.leave(operation);
    }
  }

  request(send: () => ReturnType<SendRequest>, signal: AbortSignal): ReturnType<SendRequest> {
    const model = String(this.#model["gen_ai.request.model"]);
    const span = start(this.#context, ["chat", model], this.#model, SpanKind.CLIENT);
    return within(span, send, (result) => {
      const billed = result.kind === "response" ? result : result.billed;
      if (billed) span.setAttributes(usageAttributes(billed));
      if (result.kind === "response") return this.#recordResponse(span, result);
      const { failure } = result;
      fail(span, signal.aborted ? "stopped" : "code" in failure ? failure.code : failure.kind);
    });
  }

  call({ id, name, input }: ToolCall, run: () => Promise<ToolResult>): Promise<ToolResult> {
    // A model may ask for any name.
    const tool = oneLine(this.traced.secrets.mask(name), LONGEST_NAME);
    const span = start(this.#context, ["execute_tool", tool], {
      "gen_ai.tool.name": tool,
      "gen_ai.tool.type": "function",
      ...(id && { "gen_ai.tool.call.id": id }),
    });
    this.#recordText(span, "gen_ai.tool.call.arguments", input);
    return within(span, run, ({ text, isError, fault }) => {
      if (isError) fail(span, fault ? typeOf(fault.error) : "tool_error");
      else this.#recordText(span, "gen_ai.tool.call.result", text);
    });
  }

  #recordResponse(span: Span, { stop, blocks }: ModelResponse): void {
    span.setAttribute("gen_ai.response.finish_reasons", [stop]);
    const content = textOf(blocks);
    const parts = [
      ...(content ? [{ type: "text", content }] : []),
      ...blocks
        .filter((block) => block.type === "tool_call")
        .map(({ type, id, name, input }) => ({ type, id, name, arguments: input })),
    ];
    this.#recordText(span, "gen_ai.output.messages", [
      { role: "assistant", parts, finish_reason: stop },
    ]);
  }

  #recordText(span: Span, key: string, data: unknown): void {
    if (!this.withText) return;
    const masked = this.traced.secrets.current().maskAll(data);
    span.setAttribute(key, typeof masked === "string" ? masked : JSON.stringify(masked));
  }
}

/** The conventions count cached tokens as input too. */
function usageAttributes({ model, usage }: { model: string; usage: Usage }): SpanAttributes {
  return {
    "gen_ai.response.model": model,
    "gen_ai.usage.input_tokens": inputOf(usage),
    "gen_ai.usage.output_tokens": usage.output_tokens,
    "gen_ai.usage.cache_read.input_tokens": usage.cache_read_input_tokens,
    "gen_ai.usage.cache_write.input_tokens": usage.cache_creation_input_tokens,
  };
}

/** An operation may wait for days and outlive the process, so a span covers one stretch of its work. */
class OperationSpans {
  readonly #open = new Map<string, { span: Span; turns: number }>();
  #isAboutToLook = false;

  constructor(readonly storage: Storage) {
    storage.events.on("change", () => this.#lookSoon()).once("close", () => this.#endAtRest(true));
  }

  /** The host's own context is that of whoever happened to wake it, so each span is a root. */
  enter({ operation, secrets }: Traced): Context {
    const open = this.#open.get(operation) ?? { span: this.#start(operation, secrets), turns: 0 };
    open.turns += 1;
    this.#open.set(operation, open);
    return trace.setSpan(ROOT_CONTEXT, open.span);
  }

  leave(operation: string): void {
    const open = this.#open.get(operation);
    if (open) open.turns -= 1;
    this.#lookSoon();
  }

  #start(operation: string, { mask }: Secrets): Span {
    const { to, refs } = rootOf(this.storage.store.operations.load(operation));
    const ofRefs = Object.entries(refs).map(([key, value]) => [
      `troupe.ref.${mask(key)}`,
      mask(String(value)),
    ]);
    return start(ROOT_CONTEXT, ["invoke_workflow", to], {
      "gen_ai.agent.name": to,
      "troupe.root": operation,
      ...Object.fromEntries(ofRefs),
    });
  }

  #lookSoon(): void {
    if (this.#isAboutToLook || this.#open.size === 0) return;
    this.#isAboutToLook = true;
    setImmediate(() => {
      this.#isAboutToLook = false;
      this.#endAtRest(false);
    });
  }

  #endAtRest(isClosing: boolean): void {
    for (const [operation, { span, turns }] of this.#open) {
      if (turns > 0 && !isClosing) continue;
      try {
        const { store } = this.storage;
        const state = store.operations.load(operation);
        const catalogue = catalogueOfState(store, state);
        const isAtWork = pendingEffects(state, catalogue).some(({ kind }) => kind !== "check-time");
        if (isAtWork && !isClosing) continue;
        const { result } = resultOf(state, catalogue);
        if (result) span.setAttribute("troupe.result", result);
        if (result === "failed") fail(span, result);
        if (state.sessions.values().some(({ phase }) => phase === "interrupted"))
          fail(span, "interrupted");
      } catch (error) {
        // The host meets the same failure, and reports it.
        fail(span, typeOf(error));
      }
      span.end();
      this.#open.delete(operation);
    }
  }
}

const all = new WeakMap<Storage, OperationSpans>();

function operationSpansOf(storage: Storage): OperationSpans {
  const spans = all.get(storage) ?? new OperationSpans(storage);
  all.set(storage, spans);
  return spans;
}
