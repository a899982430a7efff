import { toolTexts } from "@troupe/composer";
import type { Failure } from "@troupe/models";
import type {
  Runtime,
  SendRequest,
  ToolCall,
  ToolResult,
  Turn,
  TurnMonitor,
  TurnOutcome,
} from "@troupe/runtime";
import { liveTextOf } from "@troupe/services";
import type { Grace } from "@troupe/workspace";
import { type Log, logTo, thrown } from "./log.js";
import type { Logger } from "./logger.js";
import type { Traced, TurnSpans } from "./spans.js";

/** The global under which every copy of OpenTelemetry's API keeps its registrations. Reading it loads no module. */
const OPENTELEMETRY = Symbol.for("opentelemetry.js.api.1");
const isTraced = () => Reflect.get(globalThis, OPENTELEMETRY)?.trace !== undefined;
let spans: Promise<typeof import("./spans.js")> | undefined;

interface Options {
  graceMs?: number;
  logger?: Logger | undefined;
  traceText?: boolean;
}

/** The runtime, with a monitor on its turn. */
export function monitored(
  runtime: Runtime,
  traced: Traced,
  options: Options,
  grace: Grace,
): Runtime {
  return { runTurn: (turn) => new Monitor(traced, options, grace, turn.signal).run(runtime, turn) };
}

/** Follows one turn: it logs and traces, passes text on as it arrives, and lets a tool call finish. */
class Monitor implements TurnMonitor {
  #spans: TurnSpans | undefined;

  constructor(
    readonly turn: Traced,
    readonly options: Options,
    readonly grace: Grace,
    readonly signal: AbortSignal,
  ) {}

  async run(runtime: Runtime, turn: Turn): Promise<TurnOutcome> {
    turn.monitor = this;
    if (isTraced()) {
      spans ??= import("./spans.js");
      this.#spans = new (await spans).TurnSpans(this.turn, this.options.traceText === true);
    }
    const run = () => runtime.runTurn(turn);
    const outcome = await (this.#spans?.turn(turn, run) ?? run());
    if (outcome.kind === "stuck")
      this.#log("warn", { event: "turn_stuck", msg: "The session cannot go on." });
    return outcome;
  }

  async call(call: ToolCall, run: () => Promise<ToolResult>): Promise<ToolResult> {
    if (this.grace.isStopping) return { text: toolTexts.call.notStarted, isError: true };
    const traced = () => this.#spans?.call(call, run) ?? run();
    const result = await this.grace.during(this.options.graceMs ?? 0, traced);
    const { name: tool, id } = call;
    if (result.fault) {
      const msg = `The tool ${tool} failed.`;
      this.#log("error", {
        event: "tool_failed",
        msg,
        tool,
        call: id,
        ...thrown(result.fault.error),
      });
    } else if (this.grace.hasRunOut) {
      const msg = `The tool ${tool} was still running when the host left. Its outcome is unknown.`;
      this.#log("warn", { event: "tool_cut_short", msg, tool, call: id });
    }
    return result;
  }

  async request(send: SendRequest, isSpeech: boolean): ReturnType<SendRequest> {
    const { storage, operation: root, session, secrets } = this.turn;
    const speech = isSpeech ? liveTextOf(storage).begin({ root, session }, secrets) : undefined;
    let isWhole = false;
    try {
      const ask = () => send((text) => speech?.add(text));
      const result = await (this.#spans?.request(ask, this.signal) ?? ask());
      isWhole = result.kind === "response";
      if (result.kind === "failed" && !this.signal.aborted) this.#logFailure(result.failure);
      return result;
    } finally {
      speech?.end(isWhole);
    }
  }

  #logFailure(failure: Failure): void {
    // A conversation that is too long is compacted, and nothing is amiss.
    if (failure.kind === "unsendable") return;
    const { code, cause, kind } = failure;
    const entry = { event: "model_request_failed", msg: `${cause}.`, code };
    this.#log(kind === "outage" ? "warn" : "error", entry);
  }

  #log(...[level, entry]: Parameters<Log>): void {
    const { storage, operation: root, session, secrets } = this.turn;
    const persona = storage.store.operations.load(root).sessions.get(session)?.persona;
    logTo(this.options.logger, storage, secrets)(level, { ...entry, root, session, persona });
  }
}
