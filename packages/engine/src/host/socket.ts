import { once } from "node:events";
import { mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { connect, createServer, type Socket } from "node:net";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { text } from "node:stream/consumers";

/** Tells the host to look at the outbox, and offers it the caller's model credentials. */
export interface Nudge {
  credentials: Record<string, string>;
  /** Whether they replace those that the host has. Otherwise they only fill a lack. */
  replace: boolean;
}

export interface HostState {
  pid: number;
  hasCredentials: boolean;
  /** Whether it is still ending processes that no operation wants any more. */
  clearing: boolean;
}

const ANSWER_MS = 5000;

/** Only the holder of the host's lock calls this, so a socket that is there is a dead host's. */
export async function listen(file: string, answer: (nudge: Nudge) => HostState) {
  rmSync(file, { force: true });
  const server = createServer({ allowHalfOpen: true }, (socket) => {
    let received = "";
    socket.setEncoding("utf8").setTimeout(ANSWER_MS, () => socket.destroy());
    socket.on("error", () => socket.destroy());
    socket.on("data", (chunk) => {
      received += chunk;
    });
    socket.on("end", () => {
      try {
        socket.end(JSON.stringify(answer(JSON.parse(received))));
      } catch {
        socket.destroy();
      }
    });
  });
  await withShortPath(file, (path) => once(server.listen(path), "listening"));
  return {
    close(): void {
      server.close();
      rmSync(file, { force: true });
    },
  };
}

/** The host's state, or undefined if none answers. */
export async function nudge(file: string, message: Nudge): Promise<HostState | undefined> {
  try {
    const socket = await withShortPath(file, async (path): Promise<Socket> => {
      const opening = connect(path);
      await once(opening, "connect");
      return opening;
    });
    socket.setTimeout(ANSWER_MS, () => socket.destroy()).end(JSON.stringify(message));
    return JSON.parse(await text(socket));
  } catch {
    return undefined;
  }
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
