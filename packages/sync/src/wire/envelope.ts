import type { Passage } from "@troupe/coordinator";
import { TroupeError } from "@troupe/core";
import { z } from "zod";
import { isSignedBy, type Signer } from "./keys.js";
import { count, id } from "./values.js";

/** What one workspace hands to another. The signature is over `payload`, byte for byte. */
export interface Envelope {
  payload: string;
  signature: string;
}

export interface Letter {
  from: string;
  /** Includes the receiver's key, since a name may pass to another workspace. */
  to: { name: string; key: string };
  passage: Passage;
}

export interface Receiver {
  name: string;
  key: string;
  pinnedKeyOf(workspace: string): string | undefined;
}

const handle = z.string().regex(/^[^\s/]+$/);

const content = z.discriminatedUnion("kind", [
  z.strictObject({
    kind: z.enum(["request", "answer", "escalation"]),
    body: z.string(),
    substituted: z.boolean(),
    settles: count.nullable(),
    needsRework: z.literal(true).exactOptional(),
  }),
  z.strictObject({ kind: z.literal("working") }),
  z.strictObject({
    kind: z.literal("end"),
    as: z.enum(["rejected", "canceled"]),
    cause: z.strictObject({ code: z.string(), msg: z.string() }),
  }),
]);

const letterSchema: z.ZodType<Letter> = z.strictObject({
  from: z.string().regex(/^[\w.~-]+\/[\w.~-]+$/),
  to: z.strictObject({ name: z.string(), key: z.string() }),
  passage: z.strictObject({
    thread: id,
    number: z.int().positive(),
    role: handle,
    depth: count,
    chain: z.strictObject({ id, startedAt: count }),
    persona: handle,
    content,
  }),
});

export function sealEnvelope(signer: Signer, letter: Letter): Envelope {
  const payload = JSON.stringify(letter);
  return { payload, signature: signer.sign("envelope", payload) };
}

/**
 * The letter, if a workspace that the receiver trusts wrote exactly this, for this receiver. A repeat
 * passes here: its thread and number tell the coordinator that it has been taken in before.
 */
export function openEnvelope({ payload, signature }: Envelope, receiver: Receiver): Letter {
  const letter = parse(payload);
  const { from, to } = letter;
  const key = receiver.pinnedKeyOf(from);
  if (key === undefined || !isSignedBy(key, "envelope", payload, signature)) {
    throw notTrusted(receiver.name, from, key);
  }
  if (to.name !== receiver.name || to.key !== receiver.key) {
    throw badEnvelope(`is not addressed to ${receiver.name}`);
  }
  return letter;
}

/** `pinned` is the key that `truster` has for the name, if any. */
export function notTrusted(truster: string, name: string, pinned: string | undefined): TroupeError {
  const problem = pinned
    ? `The key of ${name} is not the one that ${truster} pinned.`
    : `${truster} does not trust ${name}.`;
  const remedy = `To allow it, a person runs \`nxs sync trust add --workspace ${name}\` in ${truster}.`;
  return new TroupeError("refused", "not_trusted", `${problem} ${remedy}`);
}

function parse(payload: string): Letter {
  try {
    return letterSchema.parse(JSON.parse(payload));
  } catch {
    throw badEnvelope("is not in a form that this release reads");
  }
}

function badEnvelope(problem: string): TroupeError {
  return new TroupeError("validation", "bad_envelope", `The envelope ${problem}.`);
}
