import { errorMessage, onceEach } from "@troupe/core";
import { type JsonSchema, VERIFY_OUT } from "@troupe/declarations";
import { Ajv, type ErrorObject, type ValidateFunction } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";
import { Refused } from "./refusal.js";

const OPTIONS = {
  strict: false,
  useDefaults: true,
  ownProperties: true,
  validateFormats: false,
  // Two workflows, or two versions of one, may give different schemas the same `$id`.
  addUsedSchema: false,
  logger: false,
} as const;

const HOP = {
  $id: VERIFY_OUT.replace(/#.*/, ""),
  $defs: {
    verifyOut: {
      type: "object",
      required: ["status", "summary", "criteria", "provenance"],
      properties: {
        status: { enum: ["pass", "fail", "not_evaluated"] },
        summary: { type: "string" },
        criteria: { type: "array" },
        provenance: { type: "object" },
        findings: { type: "array" },
      },
    },
  },
};

// Skip validating `HOP`, since that would compile the meta-schema whenever this file loads.
const draft7 = new Ajv(OPTIONS).addSchema(HOP, undefined, undefined, false);
const draft2020 = new Ajv2020(OPTIONS).addSchema(HOP, undefined, undefined, false);

const compile = (schema: JsonSchema): ValidateFunction =>
  typeof schema === "object" ? compileOnce(schema) : draft2020.compile(schema);

const compileOnce = onceEach((schema: Record<string, unknown>): ValidateFunction => {
  // An async validator returns a promise, which is truthy even for an invalid value.
  if (schema.$async) throw new Error("$async is not supported");
  const ajv = String(schema.$schema).includes("draft-07") ? draft7 : draft2020;
  // `compile` validates a schema only the first time, and would accept a bad one on the second
  // call.
  ajv.validateSchema(schema, true);
  return ajv.compile(schema);
});

/** Why a user's schema cannot be used. Nothing, if it can. */
export function schemaFault(schema: JsonSchema): string | undefined {
  try {
    compile(schema);
    return undefined;
  } catch (error) {
    return errorMessage(error);
  }
}

export function compiled(schema: JsonSchema, place: string): ValidateFunction {
  try {
    return compile(schema);
  } catch (error) {
    throw new Refused("INVALID_SCHEMA", `${place} is not a JSON Schema: ${errorMessage(error)}.`);
  }
}

/** A copy of the value with the schema's defaults in it, or a refusal with this code. */
export function validated<T>(value: T, schema: JsonSchema | undefined, as: Place): T {
  if (schema === undefined) return value;
  const validate = compiled(schema, `The schema of ${as.name}`);
  const copy = structuredClone(value);
  if (validate(copy)) return copy;
  const problems = (validate.errors ?? []).map((problem) => describe(problem, as.name));
  const found = value === null ? ", and is null: a path that leads nowhere gives that" : "";
  throw new Refused(as.code, `${problems.join("; ")}${found}.`);
}

interface Place {
  name: string;
  code: string;
}

function describe({ instancePath, message, params }: ErrorObject, name: string): string {
  const detail = params.allowedValues ?? params.allowedValue ?? params.additionalProperty;
  const problem = `${name}${instancePath.replaceAll("/", ".")} ${message}`;
  return detail === undefined ? problem : `${problem}: ${JSON.stringify(detail)}`;
}

const MIB = 1024 * 1024;
const MAX_NESTING = 64;
export const MAX_INPUT_BYTES = MIB;
export const MAX_CONTEXT_BYTES = 4 * MIB;

/** Refuses a value that is too large or too deep to store. Gives its size, added to `usedBytes`. */
export function checkSize(value: unknown, what: string, maxBytes: number, usedBytes = 0): number {
  const refuse = (limit: string) =>
    new Refused("LIMIT_EXCEEDED", `${what} would pass the limit of ${limit}. Pass a file's path.`);
  if (isDeeperThan(value, MAX_NESTING)) throw refuse(`${MAX_NESTING} levels of nesting`);
  const bytes = usedBytes + Buffer.byteLength(JSON.stringify(value));
  if (bytes > maxBytes) throw refuse(`${maxBytes / MIB} MiB`);
  return bytes;
}

/** From this size on a number prints with an exponent, so it cannot be mistaken for an id. */
const LONGEST_WHOLE_NUMBER = 1e21;

/** Refuses a whole number that has lost digits on its way here, such as a long id. */
export function checkExact(value: unknown, { name, code }: Place): void {
  if (typeof value === "object" && value !== null) {
    for (const [key, part] of Object.entries(value))
      checkExact(part, { name: `${name}.${key}`, code });
  } else if (typeof value === "number") {
    const size = Math.abs(value);
    if (size <= Number.MAX_SAFE_INTEGER || size >= LONGEST_WHOLE_NUMBER) return;
    throw new Refused(
      code,
      `${name} has more digits than a number can keep. It has to be text, in quotes.`,
    );
  }
}

function isDeeperThan(value: unknown, levels: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  return levels === 0 || Object.values(value).some((part) => isDeeperThan(part, levels - 1));
}
