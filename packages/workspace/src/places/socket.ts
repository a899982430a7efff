import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { connect, createServer, type Socket } from "node:net";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { text } from "node:stream/consumers";

// The private sockets on which a host and a daemon listen. A caller sends one JSON value, and gets one.

const ANSWER_MS = 5000;

/**
 * Only the holder of the socket's lock calls this, so an existing socket file was left by a dead process. A
 * connection that sends nothing only signals a change, and gets no answer.
 */
export async function listen<Message>(
  file: string,
  answer: (message: Message) => unknown,
  onNotice?: () => void,
) {
  rmSync(file, { force: true });
  const callers = new Set<Socket>();
  const server = createServer({ allowHalfOpen: true }, (socket) => {
    let received = "";
    callers.add(socket);
    socket.on("close", () => callers.delete(socket));
    socket.setEncoding("utf8").setTimeout(ANSWER_MS, () => socket.destroy());
    socket.on("error", () => socket.destroy());
    socket.on("data", (chunk) => {
      received += chunk;
    });
    socket.on("end", () => {
      try {
        if (received === "") onNotice?.();
        socket.end(received && JSON.stringify(answer(JSON.parse(received))));
      } catch {
        socket.destroy();
      }
    });
  });
  await withShortPath(file, (path) => once(server.listen(path), "listening"));
  return {
    close(): void {
      server.close();
      for (const socket of callers) socket.destroy();
      rmSync(file, { force: true });
    },
  };
}

/** Undefined if nobody answers. */

export async function ask<Answer>(file: string, message: object): Promise<Answer | undefined> {
  try {
    const socket = await open(file);
    socket.setTimeout(ANSWER_MS, () => socket.destroy()).end(JSON.stringify(message));
    return JSON.parse(await text(socket));
  } catch {
    return undefined;
  }
}

/** Connects and waits for nothing, so a listener that is busy or stopped holds nobody up. */
export async function notify(file: string): Promise<void> {
  if (!existsSync(file)) return;
  const socket = await open(file).catch(() => undefined);
  socket?.destroy();
}

/** Stays connected until the listener hangs up: when it leaves or dies, or after a few seconds. */
export async function waitForHangUp(file: string, signal: AbortSignal): Promise<void> {
  const socket = await open(file).catch(() => undefined);
  if (!socket) return;
  await once(socket.resume(), "close", { signal }).catch(() => socket.destroy());
}

function open(file: string): Promise<Socket> {
  return withShortPath(file, async (path) => {
    const socket = connect(path).on("error", () => {});
    await once(socket, "connect");
    return socket;
  });
}

/** A socket's path may have 103 bytes on macOS. A longer one is reached through a link to its folder. */
async function withShortPath<T>(file: string, use: (path: string) => Promise<T>): Promise<T> {
  if (Buffer.byteLength(file) <= 103) return use(file);
  const folder = mkdtempSync(join(tmpdir(), "nxs-"));
  try {
    symlinkSync(dirname(file), join(folder, "w"));
    return await use(join(folder, "w", basename(file)));
  } finally {
    rmSync(folder, { recursive: true });
  }
}
