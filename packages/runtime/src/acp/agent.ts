import { Readable, Writable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import {
  type ClientApp,
  type ClientConnection,
  type ContentBlock,
  type NewSessionRequest,
  ndJsonStream,
  PROTOCOL_VERSION,
  type PromptCapabilities,
  type PromptResponse,
  RequestError,
} from "@agentclientprotocol/sdk/unstable";
import { errorMessage, oneLine } from "@troupe/core";
import { Program } from "@troupe/exec";
import type { Problem } from "@troupe/models";
import { lastLines } from "../turn/interruption.js";
import type { Turn } from "../turn/turn.js";

const START_MS = 60_000;
/** How long after its output has closed a program may take to exit, and the other way round. */
const EXIT_MS = 500;
const KEPT_ERRORS = 2000;
const LONGEST_QUOTE = 300;
const NEEDS_LOGIN = RequestError.authRequired().code;

/** An agent's process, and the requests that are made of it. All of them reject once it is gone. */
export class Agent {
  readonly #turn: Turn;
  readonly #program: Program;
  readonly #connection: ClientConnection;
  #errors = "";

  constructor(turn: Turn, command: readonly string[], client: ClientApp) {
    const { access, processes } = turn;
    const env = turn.shellEnv();
    this.#turn = turn;
    this.#program = new Program(command, { cwd: access.root, env, processes });
    const { stdin, stdout, stderr } = this.#program.child;
    const filter = turn.secrets.filter();
    const keep = (text: string) => {
      this.#errors = (this.#errors + text).slice(-KEPT_ERRORS);
    };
    stderr.setEncoding("utf8").on("data", (text) => keep(filter.add(text)));
    stderr.on("end", () => keep(filter.end()));
    const output = Readable.toWeb(stdout) as ReadableStream<Uint8Array>;
    this.#connection = client.connect(ndJsonStream(Writable.toWeb(stdin), output));
    // A process that the agent started may keep its output open after it exits.
    void this.#program.exited.then(() => setTimeout(() => this.hangUp(), EXIT_MS).unref());
  }

  /** Resolves when the process may run. A rejection is a failure of the host, not of the agent. */
  started(): Promise<void> {
    return this.#program.started;
  }

  /** Loads the session with this id if the agent can, and else begins one. */
  async open(
    earlier: string | undefined,
  ): Promise<{ id: string; isLoaded: boolean; takes: PromptCapabilities }> {
    const late = new Error(`no answer in the Agent Client Protocol within ${START_MS / 1000} s`);
    const timer = setTimeout(() => this.#connection.close(late), START_MS);
    try {
      const { agent } = this.#connection;
      const { protocolVersion, agentCapabilities } = await agent.request("initialize", {
        protocolVersion: PROTOCOL_VERSION,
        // No file methods: opencode sends an altered copy of each edit there, while it writes the file itself.
        clientCapabilities: { terminal: true },
      });
      if (protocolVersion !== PROTOCOL_VERSION) {
        throw new Error(`it speaks version ${protocolVersion}, and Troupe ${PROTOCOL_VERSION}`);
      }
      const takes = agentCapabilities?.promptCapabilities ?? {};
      const place: NewSessionRequest = { cwd: this.#turn.access.root, mcpServers: [] };
      if (earlier !== undefined && agentCapabilities?.loadSession) {
        try {
          await agent.request("session/load", { ...place, sessionId: earlier });
          return { id: earlier, isLoaded: true, takes };
        } catch (error) {
          // The agent may have forgotten the session. A new one is then given the transcript.
          if (!(error instanceof RequestError)) throw error;
        }
      }
      const { sessionId } = await agent.request("session/new", place);
      return { id: sessionId, isLoaded: false, takes };
    } finally {
      clearTimeout(timer);
    }
  }

  prompt(sessionId: string, prompt: ContentBlock[]): Promise<PromptResponse> {
    return this.#connection.agent.request("session/prompt", { sessionId, prompt });
  }

  cancel(sessionId: string): void {
    // If the agent is gone, the pending prompt rejects, so this error can be ignored.
    this.#connection.agent.notify("session/cancel", { sessionId }).catch(() => {});
  }

  hangUp(): void {
    this.#connection.close();
  }

  /** Why a request failed, in words for a person. */
  async problem(name: string, error: unknown): Promise<Problem> {
    const isAnswer = error instanceof RequestError;
    const exited = this.#program.exited.then((failure) => failure ?? "exited before it was done");
    const exit = isAnswer ? undefined : await Promise.race([exited, sleep(EXIT_MS, undefined)]);
    const details = isAnswer && error.data != null ? ` ${JSON.stringify(error.data)}` : "";
    const said = oneLine(this.#turn.secrets.mask(errorMessage(error) + details), LONGEST_QUOTE);
    const what = exit ?? `failed: ${said.replace(/\.$/, "")}`;
    return {
      code: "runtime_failed",
      cause: `The runtime ${name} ${what}${isAnswer ? "" : lastLines(this.#errors)}`,
      remedy: isAnswer && error.code === NEEDS_LOGIN ? "Log in to that agent" : "Put that right",
    };
  }

  /** Ends it and whatever it started. */
  async end(): Promise<void> {
    this.hangUp();
    await this.#program.end().finally(() => {
      for (const stream of this.#program.child.stdio) stream?.destroy();
    });
  }
}
