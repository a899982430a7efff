import type { Credentials } from "@troupe/models";
import { hasCredentials } from "@troupe/models";
import {
  type HandedEnvironment,
  maskKeys,
  type Nudge,
  type Store,
  type Supplies,
} from "@troupe/workspace";

/** Beyond this many environments and lent keys, those that no open operation uses are dropped. */
const MOST_UNUSED = 64;

/**
 * The credentials and environments that a host has been handed. They live in its memory only. An
 * operation that is under way keeps the credentials it started with, so that somebody's mistyped key
 * stops no other work.
 */
export class Keyring {
  /** By key, the most recently handed last. */
  readonly environments = new Map<string, HandedEnvironment>();
  readonly lent = new Map<string, Credentials>();
  readonly #inUse = new Map<string, Credentials>();
  #newest: Credentials = {};
  #pinned = false;

  constructor(supplies?: Supplies) {
    if (supplies) this.offer({ ...supplies, replace: true });
  }

  get isEmpty(): boolean {
    return !hasCredentials(this.#newest);
  }

  /** All that the next host needs. */
  get supplies(): Supplies {
    return {
      credentials: this.#newest,
      lent: Object.fromEntries(this.lent),
      environments: [...this.environments.values()],
    };
  }

  /** Sets the daemon's own credentials, which no caller's replace. If it has none, offered ones are accepted. */
  pin(credentials: Credentials): void {
    maskKeys(credentials);
    const own = hasCredentials(credentials);
    if (own || this.#pinned) this.#newest = credentials;
    this.#pinned = own;
  }

  offer({ credentials, replace, lent = {}, environments = [] }: Nudge): void {
    for (const handed of [credentials, ...Object.values(lent)]) maskKeys(handed);
    for (const handed of environments) {
      this.environments.delete(handed.key);
      this.environments.set(handed.key, handed);
    }
    for (const [operation, theirs] of Object.entries(lent)) {
      const known = this.lent.get(operation) ?? {};
      if (hasCredentials(theirs) || !hasCredentials(known)) this.lent.set(operation, theirs);
    }
    if (this.#pinned) return;
    if (hasCredentials(credentials) && (replace || this.isEmpty)) this.#newest = credentials;
  }

  has(operation: string): boolean {
    return !this.isEmpty || hasCredentials(this.lent.get(operation) ?? {});
  }

  for(operation: string): Credentials {
    const variables = this.lend(operation);
    this.#inUse.set(operation, variables);
    return variables;
  }

  /** What the operation would use now, for the host of a workspace that it commissions. */
  lend(operation: string): Credentials {
    const lent = this.isEmpty ? this.lent.get(operation) : undefined;
    return this.#inUse.get(operation) ?? lent ?? this.#newest;
  }

  /** Makes the operation's next request use the newest credentials. */
  release(operation: string): void {
    this.#inUse.delete(operation);
  }

  /** The newest environments are kept all the same, since their commands may be about to commit. */
  dropUnused({ environments, operations }: Store): void {
    if (this.environments.size + this.lent.size <= 2 * MOST_UNUSED) return;
    const [keys, open] = [new Set(environments.keysInUse()), new Set(operations.ids("open"))];
    for (const key of [...this.environments.keys()].slice(0, -MOST_UNUSED)) {
      if (!keys.has(key)) this.environments.delete(key);
    }
    for (const operation of this.lent.keys()) if (!open.has(operation)) this.lent.delete(operation);
  }
}
