import { TroupeError } from "@troupe/core";
import { callerIn, hostFactory } from "@troupe/engine/internals";
import { type Host, Keyring, Worktrees } from "@troupe/host";
import { Binder, boardApi, chatApi, memoryApi, workApi, workflowsApi } from "@troupe/services";
import { identityApi, syncApi } from "@troupe/sync";
import { machineIdOf, type Signer } from "@troupe/sync/keys";
import { replicate } from "@troupe/sync/replication";
import {
  type Declarations,
  identify,
  type Launcher,
  linkToHost,
  type OpenWorkspace,
} from "@troupe/workspace";
import { History } from "../observer/history.js";
import { Observer } from "../observer/observer.js";
import { Repository } from "../scenario/repository.js";
import type { Declared } from "../scenario/team.js";
import { Connection, CREDENTIALS } from "./connection.js";
import { type Disk, emptyDisk, keyOf } from "./disk.js";
import { type Memory, Process } from "./process.js";
import type { StreamServer } from "./stream.js";
import type { World } from "./world.js";

/** The product's code is given these, and hands them on to the stand-ins. */
export type SimulatedStorage = Connection & { simulated: SimulatedWorkspace };
export type SimulatedDeclarations = Declarations & { declared: Declared };
export type Opened = OpenWorkspace & {
  storage: SimulatedStorage;
  declarations: SimulatedDeclarations;
};

const apiOf = (bind: Binder<ReturnType<typeof callerIn> & { cwd: string }>) => ({
  ...chatApi(bind),
  ...workApi(bind),
  ...identityApi(bind),
  board: boardApi(bind),
  memory: memoryApi(bind),
  workflows: workflowsApi(bind),
  sync: syncApi(bind),
});

// The host hands any error in a worktree back to a person, where an internal one would go unseen.
const { causeOf } = Worktrees.prototype;
Worktrees.prototype.causeOf = function (error) {
  const { process } = this.workspace.storage as SimulatedStorage;
  if (process.alive && !(error instanceof TroupeError)) process.world.failWith(error);
  return causeOf.call(this, error);
};

export interface RunningTurn {
  workspace: SimulatedWorkspace;
  process: Process;
  session: string;
}

export interface Setup {
  world: World;
  /** With a server, each is another machine's copy of one workspace. */
  workspaces: SimulatedWorkspace[];
  server?: StreamServer;
  /** All commands share one cache, as in an app that embeds the engine. A crash of any command wipes it. */
  memoryOfCommands: Memory;
}

/** One workspace: its declarations, its database, its repository, and its host while there is one. */
export class SimulatedWorkspace {
  readonly world: World;
  readonly disk: Disk;
  readonly signer: Signer;
  readonly repository = new Repository();
  readonly observer: Observer;
  readonly history: History;
  #serving: { process: Process; host?: Host } | undefined;
  #daemon: SimulatedStorage | undefined;

  constructor(
    readonly setup: Setup,
    readonly name: string,
    readonly declared: Declared,
  ) {
    this.world = setup.world;
    this.disk = emptyDisk(`/${name}`);
    this.signer = keyOf(this.disk.root);
    const { server, workspaces } = setup;
    const machine = server ? machineIdOf(this.signer.key) : "";
    this.history = new History(this.disk.database, name, machine, name === server?.stranger);
    this.observer = new Observer(this.world.findings, {
      history: this.history,
      declared,
      now: () => this.world.timeline.now,
      others: () => workspaces.flatMap((other) => (other === this ? [] : other.observer)),
      strangersNotes: server?.strangersNotes ?? new Set(),
    });
  }

  neighbour(name: string): SimulatedWorkspace {
    const found = this.setup.workspaces.find((workspace) => workspace.name === name);
    if (!found) throw new Error(`${name} is not simulated`);
    return found;
  }

  open(process: Process, variables: Record<string, string> = {}): Opened {
    const { disk, declared } = this;
    const connection = new Connection(process, disk, () => {
      if (process !== this.#serving?.process) disk.noteForeignCommit();
      this.observer.afterCommit();
      const daemon = this.#daemon;
      if (daemon && daemon.process !== process)
        daemon.process.after(1, () => daemon.events.emit("change"));
    });
    const env = { ...CREDENTIALS, HOME: "/home", MACHINE: disk.root, ...variables };
    const { files: cache, clock, root } = connection;
    return {
      storage: Object.assign(connection, { simulated: this }),
      declarations: { root, config: undefined, env, cache, clock, declared },
      workingCopy: root,
      env,
    };
  }

  get hostProcess(): Process | undefined {
    return this.#serving?.process.alive ? this.#serving.process : undefined;
  }

  get host(): Host | undefined {
    return this.hostProcess && this.#serving?.host;
  }

  get daemonProcess(): Process | undefined {
    return this.#daemon?.process.alive ? this.#daemon.process : undefined;
  }

  /** Does what the daemon does until the signal: it replicates, and is the host unless there is one. */
  async attend(process: Process, signal: AbortSignal): Promise<void> {
    const opened = this.open(process);
    this.#daemon = opened.storage;
    const link = this.linkFor(opened.storage);
    const log = (event: string) => this.world.trace(this.name, event);
    const onChange = () => void link.attend().catch((error) => this.world.failWith(error));
    const work = [replicate(opened, { signal, log, onChange })];
    log("a daemon starts");
    if (!this.hostProcess) {
      const keyring = new Keyring({ credentials: CREDENTIALS });
      const host = hostFactory(opened)({ keyring, staysWhenIdle: true });
      this.#serving = { process, host };
      work.push(host.run(signal).finally(() => this.#leave(process)));
    }
    await Promise.all(work);
    process.alive = false;
    log("the daemon stops");
  }

  /** What a daemon leaves undone waits for the next command. */
  #leave(process: Process): void {
    if (!process.alive) return;
    this.#serving = undefined;
    void this.command("nxc status", async () => {});
  }

  /** Runs one of the engine's services in a process of its own. Gives undefined if that crashed. */
  async command<T>(
    line: string,
    service: (api: ReturnType<typeof apiOf>) => Promise<T>,
    env: Record<string, string> = { NXC_ACTOR: "user" },
  ): Promise<T | TroupeError | undefined> {
    const { world } = this;
    const process = new Process(world, `\`${line}\``, this.setup.memoryOfCommands);
    const opened = this.open(process, env);
    const host = this.linkFor(opened.storage);
    const caller = callerIn(opened, identify(opened.storage, opened.env), host);
    const bind = new Binder(
      { ...caller, cwd: this.disk.root },
      {
        checkOpen() {},
        afterCall: () => host.attendIfNeeded().catch(() => {}),
      },
    );
    world.trace(this.name, line);
    try {
      const result = await bind.method(() => service(apiOf(bind)))();
      return process.alive ? result : undefined;
    } catch (error) {
      if (!process.alive) return undefined;
      if (!(error instanceof TroupeError) || error.kind === "internal") world.failWith(error);
      world.trace(this.name, `refused: ${(error as Error).message}`);
      return error as TroupeError;
    }
  }

  linkFor(connection: Connection) {
    const running = () => this.host;
    const launcher: Launcher = {
      get host() {
        return connection.process.alive ? running() : undefined;
      },
      launch: () => connection.process.alive && this.#launch(),
      close: async () => {},
    };
    return linkToHost(connection, { credentials: CREDENTIALS }, launcher);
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
    const makeHost = hostFactory(this.open(serving.process));
    this.world.trace(this.name, "a host starts");
    do {
      serving.host = makeHost({
        keyring: new Keyring({ credentials: CREDENTIALS }),
        staysWhenIdle: false,
      });
      await serving.host.run(new AbortController().signal);
    } while (serving.host.hasWork());
    serving.process.alive = false;
    this.world.trace(this.name, "the host leaves");
  }
}
