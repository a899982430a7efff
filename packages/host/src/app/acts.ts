import { runtimeTexts } from "@troupe/composer";
import { TroupeError } from "@troupe/core";
import { singleQuoted } from "@troupe/exec";
import type { ToolResult } from "@troupe/runtime";
import type { Toolbox } from "@troupe/runtime/tools";
import { misfitOf, postReply, postSend, send } from "@troupe/services";
import type { Receipt } from "@troupe/services/api";
import { type Caller, catalogueOf, explainFailure } from "@troupe/workspace";
import type { SenderFor } from "../turn/session.js";
import { abortable } from "./abortable.js";
import { type Actions, refused } from "./actions.js";
import type { Turn } from "./api.js";

type Acts = Pick<Turn, "call" | "reply" | "send">;

interface Actor {
  caller: Caller;
  senderFor: SenderFor;
  actions: Actions;
  toolbox: Toolbox;
}

interface Posting {
  line: string;
  post(held: ToolResult | undefined): Receipt;
}

/** Rules and guards see a reply or a commission as the `nxc` line that would do the same. */
export function actsOf({ caller, senderFor, actions, toolbox }: Actor): Acts {
  const { writer } = actions;
  const { storage, operation } = writer.ref;
  const beginLine = (command: string) => actions.begin({ name: "Bash", input: { command } });
  const failure = (error: unknown) => explainFailure(error, storage.files);

  /** The call, what it posts and its result are stored together, so its outcome is never unknown. */
  async function inOneCommit(prepare: () => Posting) {
    const outcome = await writer.queue(() => {
      const { line, post } = prepare();
      const { held, finish } = actions.beginPosting({ name: "Bash", input: { command: line } });
      let outcome: Receipt | TroupeError;
      try {
        outcome = post(held);
      } catch (error) {
        if (!(error instanceof TroupeError)) throw error;
        outcome = error;
      }
      finish(resultOf(outcome));
      return outcome;
    });
    return orThrow(outcome);
  }

  return {
    call: (name, input) =>
      actions.inOrder(async () => {
        // The transcript and the tool get the same input, whatever the app does with its object.
        const toolCall = { name, input: JSON.parse(JSON.stringify(input ?? {})) };
        const { id, held, finish } = actions.begin(toolCall);
        const result = held ?? (await toolbox.run({ ...toolCall, id }));
        finish(result);
        await writer.saved();
        return { text: result.text, is_error: result.isError };
      }),

    reply: (request) =>
      actions.inOrder(async () => {
        const { thread, body: text, escalate, needsRework, accept, restart } = request;
        checkTexts({ body: text });
        const words = [
          ...(thread === undefined ? [] : ["--thread", thread]),
          ...[
            escalate && "--escalate",
            needsRework && "--needs-rework",
            accept && "--accept",
            restart && "--restart",
          ],
        ];
        const misfit = await misfitOf(storage, caller, request);
        return inOneCommit(() => {
          const body = writer.secrets.mask(text);
          return {
            line: nxcLine("reply", words, body),
            post(held) {
              if (misfit) throw misfit;
              if (held) throw refused("reply_held", held.text);
              return postReply(storage, caller, { ...request, body });
            },
          };
        });
      }),

    send: (request) =>
      actions.inOrder(async () => {
        const { to } = request;
        checkTexts({ to, body: request.body });
        const { mask, maskAll } = writer.secrets.current();
        const [body, refs] = [mask(request.body), maskAll(request.refs ?? {})];
        const pairs = Object.entries(refs).flatMap(([key, value]) => ["--ref", `${key}=${value}`]);
        const line = nxcLine("send", ["--to", to, ...pairs], body);
        const checkAllowed = (held: ToolResult | undefined) => {
          const refusal = held ?? toolbox.refusalOf(line);
          if (refusal) throw refused(held ? "call_held" : "not_allowed", refusal.text);
        };
        if (catalogueOf(storage, operation).persona(to)) {
          const post = (held: ToolResult | undefined) => {
            checkAllowed(held);
            return postSend(storage, caller, { to, body, refs });
          };
          return inOneCommit(() => ({ line, post }));
        }
        // A channel's preconditions, or another workspace, have to be waited for.
        const { held, finish } = beginLine(line);
        const attempt = async () => {
          checkAllowed(held);
          await writer.saved();
          return send(senderFor(caller), { to, body, refs });
        };
        const outcome = await abortable(actions.signal, () => attempt().catch(failure));
        finish(resultOf(outcome));
        await writer.saved();
        return orThrow(outcome);
      }),
  };
}

function checkTexts(fields: Record<string, unknown>): void {
  for (const [name, value] of Object.entries(fields)) {
    if (typeof value === "string") continue;
    throw new TroupeError("validation", "invalid_request", `Give "${name}" as text.`);
  }
}

function nxcLine(command: string, words: (string | false | undefined)[], body: string): string {
  const given = words.filter((word) => typeof word === "string");
  const dashes = body.startsWith("-") ? ["--"] : [];
  return ["nxc", command, ...given, ...dashes, body].map(shellWord).join(" ");
}

const shellWord = (word: string) => (/^[\w./=-]+$/.test(word) ? word : singleQuoted(word));

function resultOf(outcome: Receipt | TroupeError): ToolResult {
  if (outcome instanceof TroupeError) return { text: outcome.message, isError: true };
  return { text: runtimeTexts.posted(outcome.thread_id), isError: false };
}

function orThrow(outcome: Receipt | TroupeError): Receipt {
  if (outcome instanceof TroupeError) throw outcome;
  return outcome;
}
