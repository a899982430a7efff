import { randomUUID } from "node:crypto";
import {
  DiscardPolicy,
  JetStreamApiCodes,
  JetStreamApiError,
  jetstreamManager,
  type StreamConfig,
  type StreamInfo,
} from "@nats-io/jetstream";
import { type NatsConnection, nanos } from "@nats-io/transport-node";
import { sha256 } from "@troupe/core";
import { HEARTBEAT_LIFE_MS, type Relay } from "../wire/relay.js";
import { connectTo } from "./connect.js";
import { explain, JETSTREAM, type ServerAddress } from "./refusals.js";

const REQUEST_MS = 4000;

/** The sizes that are tried, largest first, where an account requires one. The server sets that much aside. */
const EVENTS_BYTES = Array.from({ length: 12 }, (_, halvings) => 2 ** (30 - halvings));
const BEATS_BYTES = [2 ** 18];
/** When the claims stream is full, it drops its oldest claims. */
const CLAIMS_BYTES = [2 ** 24, 2 ** 20, 2 ** 18];
const WANTS_ANOTHER_SIZE = [
  JETSTREAM.sizeRequired,
  JETSTREAM.sizeOverLimit,
  JETSTREAM.noStorageLeft,
  JETSTREAM.noPlaceInCluster,
];

/**
 * A relay on NATS JetStream. Messages are read by position and not through consumers, so the server
 * keeps nothing for a reader and a new leader has nothing to restore. `onClose` tells of a lost connection.
 */
export async function openRelay(
  server: ServerAddress & { replicas: number },
  workspace: string,
  onClose: () => void = () => {},
): Promise<Relay> {
  const connection = await connectTo(server);
  const fail = failuresOf(connection, server);
  void connection.closed().then(onClose);
  const manager = await jetstreamManager(connection, { checkAPI: false, timeout: REQUEST_MS });
  const { streams } = manager;
  const client = manager.jetstream();
  // A name may hold dots, which subjects and streams do not take.
  const key = sha256(workspace).slice(-16);
  const [events, beats, claims] = [`troupe-${key}`, `troupe-${key}-beats`, `troupe-${key}-claims`];
  const subject = (tail: string) => `troupe.${key}.${tail}`;
  let beatsStream: Promise<unknown> | undefined;

  const find = (name: string) =>
    streams
      .info(name)
      .catch((error) => (isMissingStream(error) ? undefined : Promise.reject(error)));

  function create(
    name: string,
    config: Partial<StreamConfig>,
    sizes: number[],
  ): Promise<StreamInfo> {
    const description = `${workspace} ${randomUUID()}`;
    const add = (max_bytes: number, [smaller, ...rest]: number[]): Promise<StreamInfo> =>
      streams
        .add({ ...config, name, description, max_bytes, num_replicas: server.replicas })
        .catch((error) => {
          const asked = max_bytes === -1 ? [JETSTREAM.sizeRequired] : WANTS_ANOTHER_SIZE;
          if (smaller && error instanceof JetStreamApiError && asked.includes(error.code)) {
            return add(smaller, rest);
          }
          // Another machine may be making it at this moment.
          return streams.info(name).catch(() => Promise.reject(error));
        });
    return add(-1, sizes);
  }

  async function createEvents(): Promise<StreamInfo> {
    // The small stream comes first, since the large one may take all that is left.
    await ensureBeats();
    // A full stream refuses new messages and drops no old ones. The sender keeps what was refused.
    return create(
      events,
      { subjects: [subject("events")], discard: DiscardPolicy.New },
      EVENTS_BYTES,
    );
  }

  /** Checked once per connection. A failure is cached too, but any failure ends the connection. */
  function ensureBeats(): Promise<unknown> {
    const expiring = { max_msgs_per_subject: 1, max_age: nanos(HEARTBEAT_LIFE_MS) };
    const config = { subjects: [subject("beats.*")], ...expiring };
    beatsStream ??= find(beats).then((found) => found ?? create(beats, config, BEATS_BYTES));
    return beatsStream;
  }

  /** The first claim in the stream counts. A 2.9 cluster may let two conditional writes both succeed. */
  async function holderOf(key: string): Promise<string | undefined> {
    const config = { subjects: [subject("claims.>")] };
    if (!(await find(claims))) await create(claims, config, CLAIMS_BYTES);
    const query = { seq: 1, next_by_subj: subject(`claims.${key}`) };
    return (await streams.getMessage(claims, query))?.string();
  }

  const explained =
    <Args extends unknown[], Result>(work: (...args: Args) => Promise<Result>) =>
    (...args: Args) =>
      work(...args).catch(fail);

  return {
    look: explained(async () => {
      const { config, state } = (await find(events)) ?? (await createEvents());
      return { stream: config.description ?? "", first: state.first_seq, end: state.last_seq };
    }),
    read: explained(async (seq) => (await streams.getMessage(events, { seq }))?.string()),
    append: explained(async (msgID, text) => {
      await client.publish(subject("events"), text, { msgID });
    }),
    notify() {
      if (!connection.isClosed()) connection.publish(subject("bell"));
    },
    listen(onNotice) {
      connection.subscribe(subject("bell"), { callback: () => onNotice() });
    },
    beat: explained(async (machine, text) => {
      await ensureBeats();
      await client.publish(subject(`beats.${machine}`), text);
    }),
    lastHeartbeat: explained(async (machine) => {
      await ensureBeats();
      const query = { last_by_subj: subject(`beats.${machine}`) };
      return (await streams.getMessage(beats, query))?.string();
    }),
    claim: explained(async (key, holder) => {
      const first = await holderOf(key);
      if (first !== undefined) return first;
      await client.publish(subject(`claims.${key}`), holder);
      const winner = await holderOf(key);
      if (winner === undefined) throw new Error("the server has lost a claim");
      return winner;
    }),
    holderOf: explained(holderOf),
    async close() {
      // The client sends a pending `notify` at the end of this tick, so wait for that before closing.
      await new Promise(setImmediate);
      await connection.close();
    },
  };
}

/** Throws unless the server lets this machine in and has JetStream for it. It changes nothing there. */
export async function probe(server: ServerAddress): Promise<void> {
  const connection = await connectTo(server);
  await jetstreamManager(connection, { timeout: REQUEST_MS })
    .catch(failuresOf(connection, server))
    .finally(() => connection.close());
}

/**
 * The server reports some refusals on the connection, while the request only times out or is cut off. The
 * handler that this returns throws that refusal instead.
 */
function failuresOf(connection: NatsConnection, server: ServerAddress) {
  let told: unknown;
  void (async () => {
    for await (const status of connection.status())
      if (status.type === "error") told = status.error;
  })();
  return (error: unknown): never => {
    const [own, other] = [error, told ?? error].map((each) => explain(each, server));
    throw own?.code === "server_unreachable" && other?.code === "server_refused" ? other : own;
  };
}

function isMissingStream(error: unknown): boolean {
  return error instanceof JetStreamApiError && error.code === JetStreamApiCodes.StreamNotFound;
}
