import type { Warning } from "@troupe/core";
import type { MachineRef } from "@troupe/services/api";

/** Sharing a workspace's threads, board and memories with other machines. Only for people. */
export interface SyncApi {
  /** Connects to a NATS server with JetStream, and publishes all that the workspace holds. */
  bind(request: BindRequest): Promise<Bound>;
  /** Stops syncing. What has arrived stays. */
  unbind(): Promise<{ was_bound: boolean }>;
  /** This machine, and the key that the others need in order to trust it. */
  key(): Promise<{ machine: string; name: string; key: string }>;
  machines(): Promise<{ machines: MachineView[]; warnings: Warning[] }>;
  /** Syncs once, with no daemon. `resend` publishes and reads everything again, which repairs a gap. */
  now(options?: { resend?: boolean }): Promise<SyncPass>;
  /** The board and memory edits that wait for their machines to be trusted, oldest first. */
  held(): Promise<{ edits: HeldEdit[] }>;
}

export interface BindRequest {
  /** One server, or those of one cluster: `nats://HOST:PORT` or `tls://HOST:PORT`. */
  servers: string[];
  /** Default: the machine's previous name, or else the host name. */
  machineName?: string;
  /** The path of a NATS credentials file. It is read at each connection, and never copied. */
  credentials?: string;
  /**
   * Instead of `credentials`: the path of a file with the server's token. It too is read at each connection, and never
   * copied.
   */
  tokenFile?: string;
  /** Instead of `credentials`: a user name, with `passwordFile`. */
  user?: string;
  /** The path of a file that holds that user's password. */
  passwordFile?: string;
  /** The path of the authority's certificate. With it, TLS is required. */
  tlsCa?: string;
  /** Does without TLS, which is otherwise required of any server beyond loopback. */
  plainText?: boolean;
  /** How many servers keep a copy, if the stream is yet to be made. Default: 1. */
  replicas?: number;
}

export interface SyncPass {
  /** Counts of stream messages. Other processes may be exchanging messages too. */
  published: number;
  received: number;
  /** What keeps this machine from agreeing with the others. */
  problems: Warning[];
}

export interface Bound extends SyncPass {
  workspace: string;
  servers: string[];
  machine: string;
  name: string;
  key: string;
}

export interface MachineView extends MachineRef {
  /** Whether its daemon's heartbeat is current. */
  online: boolean;
  trusted: boolean;
  /** Whether it is this machine. */
  self: boolean;
}

export interface HeldEdit {
  kind: "board" | "memory";
  /** The item's id, or the memory's key. */
  subject: string;
  /** What it would set. Empty if it would forget a memory. */
  fields: Record<string, unknown>;
  author: string;
  machine: MachineRef;
  at: string;
}
