import { setTimeout as sleep } from "node:timers/promises";
import { ReadBuffer, serializeMessage } from "@modelcontextprotocol/sdk/shared/stdio.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import type { JSONRPCMessage } from "@modelcontextprotocol/sdk/types.js";
import type { Program } from "@troupe/exec";
import { FLOODED, LONGEST_MESSAGE_BYTES } from "./http-transport.js";

const KEPT_ERRORS = 4000;
/** How long a server has to save its work and exit, once its input has ended. */
const GRACE_MS = 3000;

/**
 * Replaces the SDK's transport, which starts a process that no later host could find, and does not end its
 * children.
 */
export class ProgramTransport implements Transport {
  onclose?: () => void;
  onmessage?: (message: JSONRPCMessage) => void;
  /** Why the server is gone, once it is. */
  ending: string | undefined;
  /** The end of its standard error. */
  errors = "";
  readonly #buffer = new ReadBuffer({ maxBufferSize: LONGEST_MESSAGE_BYTES });
  #closing: Promise<void> | undefined;

  constructor(readonly program: Program) {}

  async start(): Promise<void> {
    const { child, exited, started } = this.program;
    child.stderr.setEncoding("utf8").on("data", (text) => {
      this.errors = (this.errors + text).slice(-KEPT_ERRORS);
    });
    child.stdout.on("data", (chunk) => this.#receive(chunk));
    exited.then((failure) => this.#giveUp(failure ?? "exited"));
    await started;
  }

  async send(message: JSONRPCMessage): Promise<void> {
    if (this.#closing) throw new Error("its connection is closed");
    this.program.child.stdin.write(serializeMessage(message));
  }

  close(): Promise<void> {
    this.#closing ??= this.#end().finally(async () => {
      // Lets the server's last output be read.
      await new Promise(setImmediate);
      for (const stream of this.program.child.stdio) stream?.destroy();
      this.onclose?.();
    });
    return this.#closing;
  }

  /** As the protocol specifies: closes the server's input first, and signals only what still runs after that. */
  async #end(): Promise<void> {
    const { child, exited } = this.program;
    if (this.ending === undefined) {
      child.stdin.end();
      await Promise.race([exited, sleep(GRACE_MS, undefined, { ref: false })]);
    }
    await this.program.end();
  }

  #giveUp(why: string): void {
    if (!this.#closing) this.ending = why;
    // A failure to end it is thrown to whoever closes the connection.
    this.close().catch(() => {});
  }

  #receive(chunk: Buffer): void {
    try {
      this.#buffer.append(chunk);
    } catch {
      this.#giveUp(FLOODED);
    }
    for (let message = this.#next(); message; message = this.#next()) this.onmessage?.(message);
  }

  #next(): JSONRPCMessage | null {
    for (;;) {
      try {
        return this.#buffer.readMessage();
      } catch {
        // Many servers log to standard output. Such a line is no message.
      }
    }
  }
}
