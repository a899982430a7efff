import type { Catalogue, Operation } from "@troupe/coordinator";
import { type Command, parseAddress, wantsWorktree } from "@troupe/coordinator";
import { formatDiagnostic, TroupeError, type Warning } from "@troupe/core";
import type { Team } from "@troupe/declarations";
import {
  actingAs,
  anonymous,
  type Caller,
  catalogueOf,
  dispatch,
  findThread,
  operationMeant,
  partyOf,
  type Storage,
  targetNeedsModel,
  validTeam,
  withRules,
} from "@troupe/workspace";
import { checkRefs } from "../board/find.js";
import { maskerOf, type TeamCaller } from "../calls/callers.js";
import { type Keep, once } from "../calls/once.js";
import type { Receipt, SendRequest } from "./api.js";
import type { Sender } from "./context.js";
import { checkProviderKeys } from "./provider-keys.js";
import { checkSandboxFor } from "./sandbox.js";
import { receiptOf, submit } from "./submit.js";
import { checkMayWait } from "./wait.js";
import { watch } from "./watch.js";

export async function send(
  given: Sender,
  request: SendRequest,
  contract?: Operation["contract"],
): Promise<Receipt> {
  const sender = { ...given, caller: actingAs(given.caller, request.actor) };
  const whole = { ...request, contract };
  const receipt = await once(sender, "send", whole, (keep: Keep<Receipt>) =>
    open(sender, request, contract, keep),
  );
  // For a job, the later wait covers the preconditions, with the job's time-out and signal.
  if (!contract) await awaitPreconditions(sender, receipt.thread_id);
  const { id, session, state } = findThread(sender.storage, receipt.thread_id).thread;
  // A caller that goes on to wait learns of the withdrawal there, as an outcome.
  if (state === "withdrawn" && !request.willWait) {
    const msg = `Thread ${id} has been withdrawn, so no answer will come.`;
    throw new TroupeError("refused", "withdrawn", msg);
  }
  return { ...receipt, session };
}

async function open(
  sender: Sender,
  request: SendRequest,
  contract: Operation["contract"],
  keep: Keep<Receipt>,
) {
  const { storage, caller, routing } = sender;
  const { body, willWait } = request;
  if (willWait) checkMayWait(caller);
  const address = parseAddress(request.to);
  const to = address ? await routing.resolve(address) : request.to;
  const refs = checkRefs(storage, request.refs ?? {});
  const { subject, catalogue, warnings } = await subjectFor(sender, to);
  const place = await routing.placeFor(request.machine, catalogue.persona(to)?.machine);
  const { machine } = place;
  const attach =
    request.attachments === undefined || request.attachments.length === 0
      ? undefined
      : (await import("./attachments.js")).attacher(request.attachments, {
          caller,
          isElsewhere: machine !== undefined || Boolean(parseAddress(to)),
          persona: catalogue.persona(to),
          settings: catalogue.settings,
          mask: maskerOf(sender, catalogue.settings).mask,
        });
  const from = partyOf(caller, catalogue);
  if (machine === undefined) await checkSandboxFor(catalogue, to, sender.declarations.env);
  const isHere = caller.kind === "person" && machine === undefined;
  const { base, warnings: ofBase } = isHere
    ? await baseFor(sender, catalogue, to)
    : { base: undefined, warnings: [] };
  const command: Command = {
    type: "send",
    from,
    to,
    body,
    refs,
    machine,
    base,
    contract,
    scope: scopeOf(request),
  };
  if (machine === undefined) await checkProviderKeys(sender, catalogue, to);
  const needsModel = machine === undefined && targetNeedsModel(catalogue, to);
  const receipt = receiptOf(
    await submit(sender, subject, command, {
      needsModel,
      attach,
      onDecided: (it) => keep(receiptOf(it)),
    }),
  );
  receipt.warnings.push(
    ...place.warnings,
    ...ofBase,
    ...(await routing.publishHandOver(receipt.thread_id, machine)),
    ...warnings,
  );
  return receipt;
}

function scopeOf({ scope }: SendRequest): string | true | undefined {
  if (scope === undefined) return true;
  if (scope === null) return undefined;
  if (typeof scope === "string" && scope !== "" && scope.length <= 256) return scope;
  const msg =
    "A scope is a text of 1 to 256 characters, or null for the one that the commands share.";
  throw new TroupeError("validation", "invalid_scope", msg);
}

/** The branch that a worktree for this persona or channel is to be cut from. Where none can be, it refuses. */
export async function baseFor(
  { declarations: { root, env } }: TeamCaller,
  catalogue: Catalogue,
  to: string,
): Promise<{ base?: string; warnings: Warning[] }> {
  if (!wantsWorktree(catalogue, to)) return { warnings: [] };
  const { findBase } = await import("@troupe/git");
  const { base, hasUncommitted } = await findBase(
    { root, env: anonymous(env) },
    catalogue.settings.worktree?.base,
  );
  const msg = `The work starts from the last commit of ${base}. Your uncommitted changes are not in it.`;
  return { base, warnings: hasUncommitted ? [{ code: "uncommitted_not_included", msg }] : [] };
}

/** A session sends within its operation. A person opens one, on the declarations as they are now. */
async function subjectFor({ storage, caller, declarations }: TeamCaller, to: string) {
  if (caller.kind === "session") {
    const { operation } = caller;
    return { subject: operation, catalogue: catalogueOf(storage, operation), warnings: [] };
  }
  const team = await validTeam(declarations, to, { shared: true });
  const catalogue = await withRules(declarations, team);
  return { subject: catalogue, catalogue, warnings: warningsAtStart(team, to) };
}

/** Warnings shown at the start: a misspelt key restricts nothing, and a past deadline ends the round at once. */
const TOLD_AT_START = ["unknown_key", "deadline_passed"];

/** The warnings about its declarations that are shown to whoever starts this persona or channel. */
function warningsAtStart({ personas, channels, diagnostics }: Team, to: string): Warning[] {
  const told = diagnostics.filter(({ code }) => TOLD_AT_START.includes(code));
  if (told.length === 0) return [];
  const started = new Set([to]);
  const files = new Set<string | undefined>();
  const channelsByName = new Map(channels.map((channel) => [channel.name, channel]));
  for (const name of started) {
    const channel = channelsByName.get(name);
    for (const member of channel?.members ?? []) started.add(member);
    if (channel) files.add(channel.declaration.file);
  }
  for (const { handle, declaration } of personas)
    if (started.has(handle)) files.add(declaration.file);
  return told
    .filter(({ file }) => files.has(file))
    .map((problem) => ({ code: problem.code, msg: formatDiagnostic(problem) }));
}

async function awaitPreconditions(sender: Sender, id: string): Promise<void> {
  const isOver = () => {
    const { round, rejection } = findThread(sender.storage, id).thread;
    if (rejection) throw new TroupeError("refused", rejection.code, rejection.msg);
    return !(round?.phase === "checking" && round.attended);
  };
  if (isOver()) return;
  for await (const _ of watch(sender)) if (isOver()) return;
}

/** For the host: a session's commission of a persona of this workspace, which waits for nothing. */
export function postSend(storage: Storage, caller: Caller, request: SendRequest): Receipt {
  const { to, body } = request;
  const operation = operationMeant(storage, caller, undefined);
  const from = partyOf(caller, catalogueOf(storage, operation));
  const refs = checkRefs(storage, request.refs ?? {});
  return receiptOf(dispatch(storage, operation, { type: "send", from, to, body, refs }));
}
