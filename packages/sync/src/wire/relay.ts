/** How long a heartbeat counts. It outlasts the election of a new leader in a cluster. */
export const HEARTBEAT_LIFE_MS = 25_000;

/** One workspace's data on the server: a log that all its machines share, and their heartbeats. */
export interface Relay {
  /** The log's identity and bounds. `stream` changes when the log is recreated. `end` is its last position. */
  look(): Promise<{ stream: string; first: number; end: number }>;
  /** Undefined for a message that has been deleted. */
  read(position: number): Promise<string | undefined>;
  /** Resolves once the message is stored. A repeat of an id may be dropped. */
  append(id: string, text: string): Promise<void>;
  /** Tells those who listen that there is more to read. It may get lost. */
  notify(): void;
  listen(onNotice: () => void): void;
  beat(machine: string, text: string): Promise<void>;
  /** The machine's last heartbeat, unless that has expired by the server's clock. */
  lastHeartbeat(machine: string): Promise<string | undefined>;
  /** Gives a key to its first claimant, permanently. Resolves to the key's holder. */
  claim(key: string, holder: string): Promise<string>;
  holderOf(key: string): Promise<string | undefined>;
  close(): Promise<void>;
}
