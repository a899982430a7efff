import { setTimeout as sleep } from "node:timers/promises";
import {
  type ContentBlock,
  client,
  type PromptResponse,
  type RequestPermissionRequest,
  type RequestPermissionResponse,
  type SessionNotification,
} from "@agentclientprotocol/sdk/unstable";
import { runtimeTexts, toolTexts } from "@troupe/composer";
import { oneLine } from "@troupe/core";
import type { Stop } from "@troupe/models";
import type { Access } from "@troupe/permissions";
import { toolContextOf } from "../tools/toolbox.js";
import { toExchanges } from "../turn/exchanges.js";
import { interrupted } from "../turn/interruption.js";
import { answerToRepeats } from "../turn/repeats.js";
import type { ToolCall, Turn, TurnOutcome } from "../turn/turn.js";
import { Agent } from "./agent.js";
import type { Call } from "./call.js";
import { firstMessage } from "./first-message.js";
import { isRestricted, judge } from "./judge.js";
import { Recorder } from "./recorder.js";
import type { SavedSession } from "./saved-session.js";
import { Terminals } from "./terminals.js";

const texts = runtimeTexts.acp;
const ENDED: TurnOutcome = { kind: "ended" };
/** How long an agent may go on after its reply. Its usage comes only when it has finished. */
const GRACE_MS = 3000;
/** How long it has to answer a cancellation, before it is killed. */
const CANCEL_MS = 2000;
/** A request for permission may overtake the message that gives the call's whole input. */
const INPUT_MS = 100;
const LOOK_MS = 250;
const LONGEST_TITLE = 200;

/** One process of an agent, from its start until nothing of it is left. */
export class Run {
  readonly #turn: Turn;
  readonly #access: Access;
  readonly #recorder: Recorder;
  readonly #terminals: Terminals;
  readonly #agent: Agent;
  /** The session whose prompt is under way. Unset while a loaded session replays its history. */
  #prompting: string | undefined;
  /** The protocol's refusal carries no reason, so the reasons wait here for the next prompt. */
  #untold: string[] = [];
  /** Whether no call may run until the agent has been told what is in `#untold`. */
  #mustTell = false;
  /**
   * A command may reach the guards three times: as a permission request, as a terminal and as a report. One
   * approval covers all three. `#allowed` has the lines that passed as a request, `#inTerminals` those that passed
   * as a terminal.
   */
  readonly #allowed = new Map<Call, string | undefined>();
  readonly #inTerminals = new Set<string | undefined>();
  #cancelling: NodeJS.Timeout | undefined;
  #outcome: TurnOutcome | undefined;
  #fault: { error: unknown } | undefined;

  constructor(
    turn: Turn,
    readonly name: string,
    command: readonly string[],
  ) {
    this.#turn = turn;
    this.#access = toolContextOf(turn).access;
    this.#recorder = new Recorder(turn, name);
    this.#terminals = new Terminals(turn, (line) => this.#obstacle() ?? this.#holdTerminal(line));
    const handlers = client({ name: "troupe" })
      .onNotification("session/update", ({ params }) => this.#orFail(() => this.#hear(params)))
      .onRequest("session/request_permission", ({ params }) =>
        this.#orFail(() => this.#decide(params)),
      );
    this.#agent = new Agent(turn, command, this.#terminals.addTo(handlers));
  }

  /** `session` is there if the agent's copy of the conversation is whole. */
  async toEnd(saved: SavedSession | undefined) {
    const { signal } = this.#turn;
    const stop = () => this.#stop();
    const watch = this.#watchForReply();
    signal.addEventListener("abort", stop);
    let session: SavedSession | undefined;
    try {
      await this.#agent.started();
      if (!signal.aborted) session = await this.#converse(saved);
    } finally {
      signal.removeEventListener("abort", stop);
      clearInterval(watch);
      this.#outcome ??= ENDED;
      await Promise.all([this.#agent.end(), this.#terminals.close()]);
    }
    if (this.#fault) throw this.#fault.error;
    return { outcome: this.#outcome, session };
  }

  async #converse(saved: SavedSession | undefined): Promise<SavedSession | undefined> {
    const turn = this.#turn;
    const opened = await this.#orInterrupt(this.#agent.open(saved?.id));
    if (!opened || this.#outcome) return saved;
    const { id, isLoaded, takes } = opened;
    const { meter } = this.#recorder;
    if (isLoaded && saved) meter.usd = saved.usd;

    let message = firstMessage(turn, isLoaded ? saved : undefined, takes);
    for (;;) {
      if (!(await this.#prompt(id, message))) return undefined;
      await turn.transcript.saved();
      if (!this.#goesOn() || !turn.mayRequest()) break;
      message = [{ type: "text", text: texts.goOn(this.#untold.splice(0)) }];
    }
    return { id, root: turn.access.root, usd: meter.usd, untold: this.#untold };
  }

  /** Returns whether the agent answered the prompt. */
  async #prompt(session: string, message: ContentBlock[]): Promise<boolean> {
    this.#prompting = session;
    this.#mustTell = false;
    const response = await this.#orInterrupt(this.#agent.prompt(session, message));
    this.#prompting = undefined;
    clearTimeout(this.#cancelling);
    this.#cancelling = undefined;
    if (response?.stopReason === "refusal") {
      this.#outcome ??= { kind: "stuck", reason: toolTexts.response.refused(this.name) };
    }
    if (!this.#fault) this.#recorder.endPrompt(response, this.#stopOf(response));
    return response !== undefined;
  }

  #stopOf(response: PromptResponse | undefined): Stop | undefined {
    if (this.#turn.hasReplied()) return "finished";
    if (response?.stopReason === "refusal") return "refused";
    if (!response || this.#outcome) return undefined;
    return this.#untold.length > 0 ? "paused" : "finished";
  }

  #goesOn(): boolean {
    return !this.#outcome && this.#untold.length > 0 && !this.#turn.hasReplied();
  }

  #hear({ sessionId, update }: SessionNotification): void {
    if (this.#prompting === undefined) return;
    this.#turn.onProgress();
    switch (update.sessionUpdate) {
      case "agent_message_chunk": {
        const { content } = update;
        const text =
          content.type === "text" ? content.text : runtimeTexts.nonTextLeftOut(content.type);
        this.#recorder.hearText(text);
        break;
      }
      case "agent_thought_chunk":
        this.#recorder.hearText("");
        break;
      case "usage_update":
        if (sessionId === this.#prompting) this.#recorder.meter.hear(update);
        break;
      case "tool_call":
      case "tool_call_update": {
        const begins = update.sessionUpdate === "tool_call";
        const call = this.#recorder.callOf(update, { begins });
        if (this.#recorder.isClosed(call)) return;
        call.status = update.status ?? call.status;
        if (call.isOver) this.#finish(call);
        else if (call.status === "in_progress") this.#recorder.storeCall(call);
      }
    }
  }

  #finish(call: Call): void {
    const text = call.result((id) => this.#terminals.outputOf(id));
    this.#recorder.storeResult(call, { text, isError: call.status === "failed" });
    if (call.status === "completed" && !call.wasAsked) this.#checkUnasked(call);
    this.#allowed.delete(call);
    this.#checkLimits();
  }

  /**
   * Checks a call that ran without asking. If it broke a restriction, or a guard would have held it, the turn stops, so
   * that the agent does not go on as if the restrictions were enforced.
   */
  #checkUnasked(call: Call): void {
    const { calls, refusal, isDoubt } = judge(call, this.#access);
    const breaksRule = refusal !== undefined && !isDoubt && isRestricted(this.#access);
    const hasPassed = this.#inTerminals.delete(soleLine(call, calls));
    if (!breaksRule && (isDoubt || hasPassed || this.#hold(call, calls) === undefined)) return;
    const cause = texts.unasked(this.name, this.#titleOf(call));
    this.#recorder.note(`warning: ${cause}.`);
    const remedy = "See what that did, and set the agent to ask for permission";
    this.#stop(interrupted({ code: "runtime_did_not_ask", cause, remedy }));
  }

  /** Between a batch of calls and the request that follows it. */
  #checkLimits(): void {
    const turn = this.#turn;
    if (this.#outcome || !this.#recorder.isIdle || turn.hasReplied()) return;
    const answer = answerToRepeats(toExchanges(turn.transcript.read()));
    if (answer?.kind === "stuck") this.#stop(answer);
    else if (!turn.mayRequest()) this.#stop();
    else if (answer) {
      turn.transcript.append(answer);
      this.#untold.push(answer.text);
      this.#mustTell = true;
    }
  }

  async #decide({
    toolCall,
    options,
  }: RequestPermissionRequest): Promise<RequestPermissionResponse> {
    const cancelled = { outcome: { outcome: "cancelled" } } as const;
    if (this.#prompting === undefined) return cancelled;
    const call = this.#recorder.callOf(toolCall, { begins: true });
    call.wasAsked = true;
    if (call.status === "pending") await sleep(INPUT_MS);
    if (this.#prompting === undefined) return cancelled;
    this.#recorder.storeCall(call);
    await this.#turn.transcript.saved();

    // Never "always": the agent would stop asking.
    const [allow, reject] = ["allow_once", "reject_once"].map((kind) =>
      options.find((option) => option.kind === kind),
    );
    const refusal = this.#obstacle() ?? this.#refusalOf(call) ?? (allow ? undefined : texts.noOnce);
    if (refusal !== undefined) {
      const reason = texts.refused(this.#titleOf(call), this.#turn.secrets.mask(refusal));
      if (!this.#outcome && !this.#turn.hasReplied()) this.#untold.push(reason);
      this.#recorder.storeResult(call, { text: refusal, isError: true });
      await this.#turn.transcript.saved();
      this.#checkLimits();
    }
    const chosen = refusal === undefined ? allow : reject;
    if (!chosen || this.#cancelling) return cancelled;
    return { outcome: { outcome: "selected", optionId: chosen.optionId } };
  }

  #refusalOf(call: Call): string | undefined {
    const { calls, refusal } = judge(call, this.#access);
    const held = refusal === undefined ? this.#hold(call, calls) : undefined;
    if (held !== undefined) this.#mustTell = true;
    else if (refusal === undefined) this.#allowed.set(call, soleLine(call, calls));
    return refusal ?? held;
  }

  /** Why no call at all may run now. */
  #obstacle(): string | undefined {
    if (this.#turn.hasReplied()) return toolTexts.call.afterReply;
    if (this.#outcome || this.#prompting === undefined) return toolTexts.call.notStarted;
    if (!this.#mustTell) return undefined;
    this.#cancel();
    return texts.notYetTold;
  }

  /** A person approves the agent's whole call, since the equivalent calls in `amountsTo` may show only a path. */
  #hold(call: Call, amountsTo: ToolCall[]): string | undefined {
    const [first] = amountsTo;
    if (!first) return undefined;
    const isLine = soleLine(call, amountsTo) !== undefined;
    const whole = isLine ? first : { name: first.name, input: call.shown };
    return this.#turn.hold(whole, { amountsTo })?.text;
  }

  #holdTerminal(line: string): string | undefined {
    const [asked] = [...this.#allowed].find(([, allowed]) => allowed === line) ?? [];
    if (asked) return void this.#allowed.delete(asked);
    const held = this.#turn.hold({ name: "Bash", input: { command: line } });
    if (!held) this.#inTerminals.add(line);
    return held?.text;
  }

  #titleOf({ title, kind, paths }: Call): string {
    const words =
      kind === "execute" ? [title] : [title, ...paths.filter((it) => !it.endsWith(title))];
    return oneLine(this.#turn.secrets.mask(words.join(" ") || kind), LONGEST_TITLE);
  }

  /** A reply is made by another process, and not always in a call that the agent reports. */
  #watchForReply(): NodeJS.Timeout {
    let graceMs = GRACE_MS;
    const look = () => {
      if (this.#turn.hasReplied()) graceMs -= LOOK_MS;
      if (graceMs <= 0) this.#stop();
    };
    return setInterval(() => this.#orFail(look).catch(() => {}), LOOK_MS);
  }

  #stop(outcome = ENDED): void {
    this.#outcome ??= outcome;
    this.#cancel();
  }

  #cancel(): void {
    if (this.#cancelling) return;
    if (this.#prompting === undefined) this.#agent.hangUp();
    else {
      this.#agent.cancel(this.#prompting);
      this.#cancelling = setTimeout(() => this.#agent.hangUp(), CANCEL_MS);
    }
  }

  /** A failure of the agent becomes the turn's outcome. */
  async #orInterrupt<T>(request: Promise<T>): Promise<T | undefined> {
    try {
      return await request;
    } catch (error) {
      if (this.#outcome) return undefined;
      this.#outcome = interrupted(await this.#agent.problem(this.name, error));
      return undefined;
    }
  }

  /** A failure of the host is kept for the turn to throw. The SDK would only pass it to the agent. */
  async #orFail<T>(work: () => T | Promise<T>): Promise<T> {
    try {
      return await work();
    } catch (error) {
      this.#fault ??= { error };
      this.#outcome ??= ENDED;
      this.#agent.hangUp();
      throw error;
    }
  }
}

/** The shell line that a call amounts to, if it is no more than that. */
function soleLine({ kind }: Call, [first, ...more]: ToolCall[]): string | undefined {
  return kind === "execute" && more.length === 0 ? Object(first?.input).command : undefined;
}
