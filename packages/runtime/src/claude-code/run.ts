import { errorMessage, withoutSecrets } from "@troupe/core";
import { Program } from "@troupe/exec";
import { toolContextOf } from "../tools/toolbox.js";
import { callsOf, stopOf } from "../turn/exchanges.js";
import { interrupted, lastLines } from "../turn/interruption.js";
import type { Turn, TurnOutcome } from "../turn/turn.js";
import { hooksFor } from "./hooks.js";
import { Recorder } from "./recorder.js";
import type { Prompt, Query, Sdk, SdkMessage } from "./sdk.js";
import { Tools } from "./tools.js";

const KEPT_ERRORS = 2000;

/** One process of Claude Code, from its start until nothing of it is left. */
export class Run {
  /** Whether it left by itself, having saved its copy of the conversation. */
  isSaved = false;
  /** Whether it exited in the middle of the turn because a text was too long to pass through a hook. */
  goesOn = false;
  readonly #turn: Turn;
  readonly #stopping = new AbortController();
  readonly #recorder: Recorder;
  readonly #tools: Tools;
  #program: Program | undefined;
  #query: Query | undefined;
  #errors = "";
  #requestError: string | undefined;
  #outcome: TurnOutcome | undefined;
  #fault: { error: unknown } | undefined;

  constructor(turn: Turn) {
    const signal = AbortSignal.any([turn.signal, this.#stopping.signal]);

    this.#turn = turn;
    this.#recorder = new Recorder(turn);
    this.#tools = new Tools(turn, toolContextOf(turn, signal), this.#recorder);
  }

  async toEnd(sdk: Sdk, prompt: Prompt, options: object): Promise<TurnOutcome> {
    const { signal } = this.#turn;
    const stop = () => this.stop();
    signal.addEventListener("abort", stop);
    try {
      this.#query = sdk.query({ prompt, options: { ...options, ...this.#wiring() } });
      for await (const message of this.#query) this.#hearOrFail(message);
      this.isSaved = !this.#stopping.signal.aborted;
    } catch (error) {
      this.#outcome ??= this.#failure("runtime_failed", `${errorMessage(error)} ${this.#errors}`);
    } finally {
      signal.removeEventListener("abort", stop);
      this.stop();
      await Promise.all([this.#program?.end(), this.#tools.settled()]);
      await this.#tools.context.shell.close();
    }
    if (this.#fault) throw this.#fault.error;
    this.#recorder.dropArriving();
    return this.#outcome ?? { kind: "ended" };
  }

  query(): Query {
    return this.#query as Query;
  }

  stop(outcome: TurnOutcome = { kind: "ended" }): void {
    this.#outcome ??= outcome;
    // After SIGTERM it would answer its open call itself and make one more request.
    this.#program?.child.kill("SIGKILL");
    this.#stopping.abort();
    // `toEnd` waits for the same ending, and throws its failure.
    this.#program?.end().catch(() => {});
  }

  startOver(): void {
    // If the context was full before the first response, a new process would fill it again, in an endless loop.
    if (!this.#recorder.last) return;
    this.goesOn = true;
    this.stop();
  }

  fail(error: unknown): void {
    this.#fault ??= { error };
    this.stop();
  }

  #wiring() {
    const { access, processes } = this.#turn;
    return {
      tools: [],
      mcpServers: { troupe: { type: "sdk", name: "troupe", instance: this.#tools.server() } },
      hooks: hooksFor(this.#turn, this.#tools, this),
      abortController: this.#stopping,
      spawnClaudeCodeProcess: (start: {
        command: string;
        args: string[];
        env: Record<string, string>;
      }) => {
        const place = { cwd: access.root, env: start.env, processes };
        this.#program = new Program([start.command, ...start.args], place);
        this.#program.child.stderr.setEncoding("utf8").on("data", (text) => {
          this.#errors = (this.#errors + text).slice(-KEPT_ERRORS);
        });
        return this.#program.child;
      },
    };
  }

  #hearOrFail(message: SdkMessage): void {
    if (this.#stopping.signal.aborted) return;
    try {
      this.#recorder.hear(message);
      this.#steer(message);
    } catch (error) {
      this.fail(error);
    }
  }

  #steer(message: SdkMessage): void {
    const turn = this.#turn;
    if (message.type === "assistant") this.#requestError = message.error;
    if (message.type === "stream_event") {
      turn.onProgress();
      if (message.event.type === "message_start") turn.outages.waiting(undefined);
      if (message.event.type === "message_stop") this.#afterResponse();
    }
    if (message.type === "system" && message.subtype === "api_retry") {
      const cause = {
        code: codeOf(message.error),
        msg: `Claude Code will try again (${message.error}).`,
      };
      if (cause.code === "model_key_refused")
        this.stop(this.#failure(cause.code, "the key was refused"));
      else if (!turn.mayRequest()) this.stop();
      else turn.outages.waiting({ cause, until: Date.now() + message.retry_delay_ms });
    }
    if (message.type === "result") {
      const said = message.result ?? message.errors?.join(" ") ?? "";
      const failed = message.is_error && this.#failure(codeOf(this.#requestError), said);
      this.#outcome ??= failed || { kind: "ended" };
    }
  }

  /** After a response that was cut off, Claude Code asks again with no hook in between. */
  #afterResponse(): void {
    const { last } = this.#recorder;
    const { stuck, unfinished } = stopOf(last);
    if (stuck) this.stop({ kind: "stuck", reason: stuck });
    else if (unfinished && callsOf(last).length === 0 && !this.#turn.mayRequest()) this.stop();
  }

  #failure(code: string, said: string): TurnOutcome {
    return failure(code, said, this.#turn.credentials());
  }
}

/** Maps Claude Code's names for failed requests to the built-in runtime's codes for the same failures. */
const CODES: Record<string, string> = {
  authentication_failed: "model_key_refused",
  billing_error: "model_billing",
  model_not_found: "model_not_found",
  invalid_request: "model_request_rejected",
  rate_limit: "model_rate_limited",
  overloaded: "model_unavailable",
  server_error: "model_unavailable",
};

const codeOf = (error = ""): string => CODES[error] ?? "runtime_failed";

/** `said` is in Claude Code's words, which may quote a gateway that quotes the key. */
function failure(code: string, said: string, variables: Record<string, string>): TurnOutcome {
  const { ANTHROPIC_API_KEY: key, ANTHROPIC_AUTH_TOKEN: token } = variables;
  const quote = lastLines(withoutSecrets(said, [key, token]));
  const remedy =
    code === "model_key_refused" ? "Correct the key" : "Put that right or wait a while";
  return interrupted({ code, cause: `Claude Code could not go on${quote}`, remedy });
}
