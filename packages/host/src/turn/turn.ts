import type { ChangeSoFar, Situation } from "@troupe/composer";
import { mediaTexts, movedNotice } from "@troupe/composer";
import {
  bindingsOf,
  isOpenedBy,
  mayRequest,
  modelOf,
  type Session,
  type State,
  sessionOf,
} from "@troupe/coordinator";
import { type Route, routeOf } from "@troupe/core";
import { accountOf, type Credentials, type StoredMedia } from "@troupe/models";
import type { Backoffs, InputEntry, Turn, TurnOutcome } from "@troupe/runtime";
import { callLocation } from "@troupe/runtime/paths";
import type { PromptSources } from "@troupe/services";
import { isBusy } from "@troupe/store";
import {
  catalogueOf,
  catalogueOfState,
  dailyBudgetOf,
  dispatch,
  type EffectOf,
  envFilesIn,
  explainFailure,
  type OpenWorkspace,
  type SessionSpec,
  secretsOf,
  sharedBudgetStop,
  type Task,
} from "@troupe/workspace";
import { accessOf } from "./access.js";
import { type EditWatch, mayChangeFiles } from "./edit-watch.js";
import { guardsOn, holdCall, holdForApproval, isAskedAbout } from "./guards.js";
import { attachmentsFor, deliverSteering, inputFor, messagesIn, restate } from "./input.js";
import { intercept } from "./intercept.js";
import { type App, runtimeFor } from "./runtimes.js";
import {
  type ContextReader,
  contextReader,
  currentSession,
  lastWordsOf,
  type SenderFor,
} from "./session.js";
import { sessionShell } from "./session-shell.js";
import { groupRecordIn, shellEnvironment } from "./shell.js";
import type { Silence } from "./silence.js";
import { composeSpec, logSpec } from "./spec.js";
import { withTools } from "./tools.js";
import { TurnWriter } from "./writer.js";

/** What the host lends a turn. */
export interface TurnHost {
  app: App;
  senderFor: SenderFor;
  backoffs: Backoffs;
  /** After `renew`, the operation uses the newest credentials that the host has been given. */
  credentials: { get(route?: Route): Credentials; renew(): void };
  silence: Silence;
  /** For a session that is yet to be given its prompt. */
  git: Situation["git"];
  diff?: ChangeSoFar["diff"];
  /** For a turn in the working copy itself. */
  watch?: EditWatch | undefined;
  /** Sessions whose last turn on this host responded to all its input, so their next need not reread the transcript. */
  caughtUp: Map<string, Pick<Started, "token" | "spec"> & { context: WeakRef<ContextReader> }>;
  /** Called with the session as the turn's end leaves it, before that is committed. */
  onEnded(session: Session): void;
  /** Frees the session's slot, so that the commit which ends this turn can begin the next. */
  release(): void;
}

interface Started {
  token: string;
  spec: SessionSpec;
  state: State;
  readContext: ContextReader;
  /** Whether the copy of its spec may be missing. */
  needsLog: boolean;
  /** The turn's new input, if nothing else in the transcript waits for a response. */
  news: InputEntry | undefined;
  /** While the daily budget is being read again. The turn has begun, but may ask for nothing yet. */
  readingBudget: Promise<void> | undefined;
}

/**
 * Starts a session's turn, or continues one that a dead host left, and records how it ended. A turn
 * that was stopped at its signal is not this task's to end.
 */
export async function runTurn(
  workspace: OpenWorkspace,
  host: TurnHost,
  task: Task<EffectOf<"run-turn">>,
): Promise<void> {
  const { operation, signal } = task;
  const { session, turn } = task.effect;
  const { storage } = workspace;
  const secrets = secretsOf(workspace, catalogueOf(storage, operation).settings, (folder) =>
    storage.store.once(folder, envFilesIn),
  );
  const writer: TurnWriter = new TurnWriter({ storage, operation, session }, secrets, () => {
    // A watched turn does not end here: its edits must be recorded before the working copy passes on.
    if (!host.watch?.isOn && !writer.mayHaveProcesses) end();
  });
  const interruptedBy = (error: unknown): TurnOutcome => {
    const { code, message } = explainFailure(error, storage.files);
    return { kind: "interrupted", code, msg: message };
  };
  let outcome: TurnOutcome = { kind: "ended" };

  let started: Started | undefined;
  // Runs in the same commit as the turn's last entries, and learns only there whether they were stored.
  const end = () => {
    if (writer.failure) outcome = interruptedBy(writer.failure.error);
    if (outcome.kind === "interrupted") host.credentials.renew();
    if (outcome.kind === "interrupted") outcome = { ...outcome, msg: secrets.mask(outcome.msg) };
    if (outcome.kind === "stuck") outcome = { ...outcome, reason: secrets.mask(outcome.reason) };
    const lastWords = () => lastWordsOf(writer.ref);
    const { state } = dispatch(storage, operation, {
      type: "end-turn",
      session,
      turn,
      outcome,
      lastWords,
    });
    host.onEnded(sessionOf(state, session));
    remember(host, session, outcome.kind === "ended" && writer.hasResponded ? started : undefined);
    writer.hasEnded = true;
    host.release();
  };

  try {
    started = await writer.queue(() => begin(workspace, writer, turn, host));
    if (!started) return;
    const { needsLog, state, spec, readingBudget } = started;
    if (needsLog) logSpec(storage.files, sessionOf(state, session), spec);
    if (readingBudget) await readingBudget;
    if (!signal.aborted) outcome = await takeTurn(workspace, host, writer, started, task);
  } catch (error) {
    // The host continues the turn once the lock is free, from all that it has queued.
    if (isBusy(error) && storage.outwaitsLocks) throw error;
    outcome = interruptedBy(error);
  } finally {
    const ending = host.watch?.end();
    if (ending) await ending;
  }
  if (writer.hasEnded) await writer.settled();
  if (signal.aborted || (writer.hasEnded && !writer.failure)) return writer.settled();

  // A turn that the workspace's move has cut short is for the next host to continue.
  if (outcome.kind === "interrupted") storage.checkInPlace();
  await storage.writeSoon(end).catch(() => storage.writeSoon(end));
}

const MOST_CAUGHT_UP = 256;

function remember({ caughtUp }: TurnHost, session: string, started: Started | undefined): void {
  if (caughtUp.size >= MOST_CAUGHT_UP) caughtUp.clear();
  if (!started) return void caughtUp.delete(session);
  const { token, spec, readContext } = started;
  // A conversation may be large, so it is kept only until memory is next collected.
  caughtUp.set(session, { token, spec, context: new WeakRef(readContext) });
}

/** The inbox leaves the state in the commit that puts it in the transcript, so it is delivered once. */
function begin(
  sources: PromptSources,
  { ref, secrets }: TurnWriter,
  turn: number,
  { git, diff, caughtUp }: TurnHost,
): Started | undefined {
  const { storage, operation, session: id } = ref;
  const { store } = storage;
  const session = currentSession(ref);
  const { facts, state } = dispatch(storage, operation, { type: "start-turn", session: id, turn });
  if (session.turn !== turn || sessionOf(state, id).phase !== "running") return undefined;
  const isContinued = facts.length === 0;

  const { mask } = secrets.current();
  const remembered = caughtUp.get(id);
  caughtUp.delete(id);
  const known = remembered ?? store.specs.get(id);
  const { renewals } = state.operation;
  const token = known?.token ?? storage.ids("token");
  const isCurrent = known && known.spec.renewals === renewals;
  const spec = isCurrent
    ? known.spec
    : {
        renewals,
        ...composeSpec(sources, catalogueOfState(store, state), state, session, git, mask),
      };
  if (!known) store.specs.add(id, token, spec);
  else if (!isCurrent) store.specs.replace(id, spec);
  const tell = (text: string, messages: string[] = [], media: StoredMedia[] = []) => {
    const entry: InputEntry = { kind: "input", text: mask(text), messages };
    if (media.length > 0)
      Object.assign(entry, { text: `${entry.text}\n\n${mediaTexts.attached(media)}`, media });
    store.transcripts.append({
      operation,
      session: id,
      entry,
      quoted: messages,
      at: storage.clock.now(),
    });
    return entry;
  };
  if (spec.root !== undefined && spec.root !== sources.workingCopy) {
    tell(movedNotice(spec.root, sources.workingCopy));
    spec.root = sources.workingCopy;
    store.specs.replace(id, spec);
  }

  const text = isContinued ? undefined : inputFor(store, session, state, { first: !known, diff });
  const attached = known ? [] : attachmentsFor(store, state, session);
  const input = text ? tell(text, messagesIn(session.inbox), attached) : undefined;
  return {
    token,
    spec,
    state,
    readContext: remembered?.context.deref() ?? contextReader(ref),
    needsLog: !isCurrent || isContinued,
    news: remembered || !known ? input : undefined,
    readingBudget: store.once("daily budget", () => dailyBudgetOf(storage).refresh()),
  };
}

async function takeTurn(
  workspace: OpenWorkspace,
  host: TurnHost,
  writer: TurnWriter,
  started: Started,
  { signal, grace }: Task<unknown>,
): Promise<TurnOutcome> {
  const { ref } = writer;
  const { spec, state } = started;
  const session = sessionOf(state, ref.session);

  const catalogue = catalogueOfState(ref.storage.store, state);
  const runtime = await runtimeFor(writer, catalogue, session, host, grace);
  const turn = turnOf(workspace, host, writer, started, signal);
  if (host.watch && mayChangeFiles("runtime", catalogue, session, turn.access))
    await host.watch.begin();
  const owner = { writer, spec, state, catalogue, session, appTools: host.app.tools };
  return withTools(owner, turn, (it) => runtime.runTurn(it));
}

function turnOf(
  workspace: OpenWorkspace,
  { backoffs, credentials, silence, senderFor, watch }: TurnHost,
  writer: TurnWriter,
  { token, spec, state, news, readContext }: Started,
  signal: AbortSignal,
): Turn {
  const { ref, secrets } = writer;
  const { storage, operation, session } = ref;
  const catalogue = catalogueOfState(storage.store, state);
  const atStart = sessionOf(state, session);
  const bindings = bindingsOf(state, catalogue, atStart);
  const access = accessOf(workspace, catalogue, atStart, bindings);
  const model = modelOf(catalogue, state, atStart);
  const route = routeOf(catalogue.settings, model);
  let shellEnv: Record<string, string> | undefined;
  return {
    model,
    route,
    effort: atStart.role === "summary" ? undefined : catalogue.persona(atStart.persona)?.effort,
    system: spec.system,
    textOnly: atStart.role === "summary",
    access,
    shellEnv() {
      shellEnv ??= shellEnvironment(storage, workspace.env, token);
      return shellEnv;
    },
    openShell(options) {
      writer.mayHaveProcesses = true;
      return sessionShell(workspace, { ref, token, access, catalogue, senderFor }, options);
    },
    env: workspace.env,
    credentials: () => credentials.get(route),
    secrets,
    signal,
    transcript: {
      news,
      read() {
        writer.saveNow();
        return readContext();
      },
      append(entry) {
        if (entry.kind === "output") silence.begin();
        else silence.end();
        writer.append(entry);
      },
      async saved() {
        await writer.saved();
        // A request may follow, and `mayRequest` cannot wait for a file.
        await dailyBudgetOf(storage).refresh();
      },
    },
    media: { keep: (file) => writer.keep(file), load: (hash) => storage.store.media.get(hash) },
    hasReplied() {
      // The session's next turn may have begun.
      if (writer.hasEnded) return true;
      const { replied, phase } = currentSession(ref);
      return replied || phase !== "running";
    },
    mayRequest() {
      writer.saveNow();
      silence.begin();
      const now = storage.store.operations.recent(operation);
      const asker = sessionOf(now, session);
      // Another machine has taken the chat over, and this host has yet to be told.
      if (asker.phase === "idle") return false;
      return mayRequest(now, catalogue, asker) && !sharedBudgetStop(storage, now, asker);
    },
    takeSteering: () => deliverSteering(writer),
    onProgress: () => silence.hear(),
    commissions: () =>
      storage.store.operations
        .load(operation)
        .threads.values()
        .filter((it) => isOpenedBy(it, atStart)).length,
    outages: {
      backoffs,
      patienceMs: catalogue.settings.maxOutageMs,
      waiting(outage) {
        if (outage) silence.end();
        else {
          silence.begin();
          // Only this host records an outage, so the state that it last saw is enough.
          if (!sessionOf(storage.store.operations.lastSeen(operation), session).outage) return;
        }
        const wait = outage
          ? { ...outage, account: accountOf({ route, credentials: credentials.get(route) }) }
          : null;
        dispatch(storage, operation, { type: "record-outage", session, outage: wait });
      },
    },
    restate(summary) {
      writer.saveNow();
      return secrets.mask(restate(ref, summary));
    },
    heldCall: () => currentSession(ref).approval?.open,
    hold(call, { id, amountsTo = [call] } = {}) {
      // A person's verdict applies even if a renewal has removed the guard: a no still refuses, and a yes is used up.
      const isAsked = atStart.approval !== undefined && isAskedAbout(writer, call);
      if (bindings.guards.length === 0 && !isAsked) return undefined;
      const place = callLocation(workspace.workingCopy, workspace.env.HOME);
      const guards = amountsTo.flatMap((part) => guardsOn(part, bindings.guards, place));
      if (guards.length === 0 && !isAsked) return undefined;
      // A reading counts from the response that follows it, which must be on record first.
      writer.saveNow();
      const needsApproval = isAsked || guards.some(({ kind }) => kind === "approval");
      return (
        holdCall(ref, amountsTo[0] ?? call, guards) ??
        (needsApproval ? holdForApproval(writer, call, id) : undefined)
      );
    },
    intercept: (line, call) => intercept(writer, line, call),
    beforeChange:
      watch &&
      (async (by) => {
        if (mayChangeFiles(by, catalogue, atStart, access)) await watch.begin();
      }),
    processes: groupRecordIn(storage),
  };
}
