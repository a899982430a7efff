import { TroupeError } from "@troupe/core";
import {
  Binder,
  type Call,
  Host,
  identify,
  Keyring,
  type Launcher,
  linkToHost,
} from "@troupe/engine/internals";
import type { Database } from "@troupe/store";
import { Ledger } from "../observer/ledger.js";
import { emptyDisk } from "./disk.js";
import { Process } from "./process.js";
import { CREDENTIALS, SimulatedSite } from "./site.js";
import type { Declared } from "./team.js";
import type { World } from "./world.js";

/** One workspace: its declarations, its database, and its host while there is one. */
export class Workspace {
  readonly root: string;
  readonly disk: Database;
  readonly ledger: Ledger;
  /** Whether a transaction is under way. */
  isLocked = false;
  #serving: { process: Process; host?: Host } | undefined;

  constructor(
    readonly world: World,
    readonly name: string,
    readonly declared: Declared,
  ) {
    this.root = `/${name}`;
    this.disk = emptyDisk(name);
    this.ledger = new Ledger(this.disk);
  }

  get hostProcess(): Process | undefined {
    return this.#serving?.process.alive ? this.#serving.process : undefined;
  }

  /** Runs one of the engine's services in a process of its own. Gives undefined if that crashed. */
  async command<T>(
    line: string,
    service: (call: Call) => Promise<T>,
    env: Record<string, string> = { NXC_ACTOR: "user" },
  ): Promise<T | TroupeError | undefined> {
    const { world } = this;
    const process = new Process(world, `\`${line}\``, world.memoryOfCommands);
    const site = new SimulatedSite(process, this, env);
    const call = { site, caller: identify(site), host: this.linkFor(site), options: {} };
    world.trace(this, line);
    try {
      const result = await new Binder(call).method(service)();
      return process.alive ? result : undefined;
    } catch (error) {
      if (!process.alive) return undefined;
      if (!(error instanceof TroupeError) || error.kind === "internal") world.failWith(error);
      world.trace(this, `refused: ${(error as Error).message}`);
      return error as TroupeError;
    }
  }

  linkFor(site: SimulatedSite) {
    const running = () => (this.hostProcess ? this.#serving?.host : undefined);
    const launcher: Launcher = {
      get host() {
        return site.process.alive ? running() : undefined;
      },
      launch: () => site.process.alive && this.#launch(),
      close: async () => {},
    };
    return linkToHost(site, launcher);
  }

  #launch(): void {
    if (this.hostProcess) return;
    const { world } = this;
    const serving = { process: new Process(world, `the host of ${this.name}`, new Map()) };
    this.#serving = serving;
    serving.process.after(world.chance.below(200), () => {
      this.#serve(serving).catch((error) => serving.process.alive && world.failWith(error));
    });
  }

  async #serve(serving: { process: Process; host?: Host }): Promise<void> {
    const site = new SimulatedSite(serving.process, this);
    this.world.trace(this, "a host starts");
    do {
      serving.host = new Host(site, new Keyring(CREDENTIALS));
      await serving.host.run(new AbortController().signal);
    } while (serving.host.hasWork());
    serving.process.alive = false;
    this.world.trace(this, "the host leaves");
  }
}
