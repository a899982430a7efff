// An operation of `nxc run --schema` must be answered with JSON that fits the schema.

import { sessionOf, termsOf, threadOf } from "@troupe/coordinator";
import { errorMessage, TroupeError } from "@troupe/core";
import { type Caller, catalogueOfState, type Storage } from "@troupe/workspace";
import type { ReplyRequest } from "./api.js";

const MAX_SCHEMA_BYTES = 64 * 1024;

/** The schema as it is stored and shown. Throws if it is not a valid schema. */
export async function schemaText(schema: unknown): Promise<string> {
  const invalid = (cause: string) =>
    new TroupeError("validation", "invalid_schema", `${cause}. Nothing was sent.`);
  if (typeof schema !== "object" || schema === null || Array.isArray(schema))
    throw invalid('The schema must be an object, such as {"type": "object"}');
  const text = JSON.stringify(schema);
  if (Buffer.byteLength(text) > MAX_SCHEMA_BYTES) throw invalid("The schema is over 64 KiB");
  const fault = (await import("@troupe/workflows")).schemaFault(JSON.parse(text));
  if (fault) throw invalid(`That is not a JSON Schema: ${fault}`);
  return text;
}

/** Models put JSON in a code fence, whatever they are told. */
const FENCED = /^```\w*\r?\n(.*)\n```$/s;

export async function parsedAnswer(
  body: string,
  schema: string,
): Promise<{ value: unknown } | { fault: string }> {
  const { validated } = await import("@troupe/workflows");
  const text = body.trim();
  try {
    const value: unknown = JSON.parse(FENCED.exec(text)?.[1] ?? text);
    return {
      value: validated(value, JSON.parse(schema), { name: "answer", code: "INVALID_INPUT" }),
    };
  } catch (error) {
    const cause = errorMessage(error);
    return { fault: error instanceof SyntaxError ? `It is not JSON (${cause}).` : cause };
  }
}

/** The reason to refuse a session's reply, if it answers the root and does not fit the schema. */
export async function misfitOf(
  { store }: Storage,
  caller: Caller,
  { thread, body, escalate }: ReplyRequest,
): Promise<TroupeError | undefined> {
  if (caller.kind !== "session" || escalate) return undefined;
  if (!store.operations.lastSeen(caller.operation).operation.contract?.schema) return undefined;
  const state = store.operations.load(caller.operation);
  const served = threadOf(state, sessionOf(state, caller.session).thread);
  const schema = termsOf(state, catalogueOfState(store, state), served).contract?.schema;
  if (!schema || (thread ?? served.id) !== served.id) return undefined;
  const read = await parsedAnswer(body, schema);
  if ("value" in read) return undefined;
  const msg = `The reply was not posted, because it does not fit the schema. ${read.fault} Reply again, with JSON alone.`;
  return new TroupeError("validation", "answer_misfit", msg);
}
