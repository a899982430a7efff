import { isDeepStrictEqual } from "node:util";
import { mcpTexts } from "@troupe/composer";
import { Ajv2020 } from "ajv/dist/2020.js";

type Schema = Record<string, unknown>;

export interface InputSchema {
  schema: Schema & { type: "object" };
  /** For each property that was renamed for the model, the server's own name. */
  renamed: Record<string, string>;
  /** The keywords that were invalid. The server still checks its own input. */
  dropped: string[];
}

const PROPERTY_NAME = /^[\w.-]{1,64}$/;
const DEEPEST = 64;

const HOLDS_SCHEMA =
  /^(items|contains|additionalProperties|propertyNames|unevaluated(Items|Properties)|not|if|then|else)$/;
const HOLDS_LIST = /^(allOf|anyOf|oneOf|prefixItems)$/;
const HOLDS_MAP = /^(properties|patternProperties|dependentSchemas)$/;
/** These name a dialect or a place, which the rewritten schema no longer has. */
const LEFT_BEHIND = /^(\$schema|\$?id|\$anchor|\$defs|definitions|additionalItems)$/;

const ajv = new Ajv2020();

export const isObject = (value: unknown): value is Schema =>
  typeof value === "object" && value !== null && !Array.isArray(value);

const objectOf = (value: unknown): Schema => (isObject(value) ? value : {});
const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

/**
 * Rewrites a server's schema into the form that every provider accepts: valid JSON Schema 2020-12, with one
 * top-level object whose properties have plain names. A single schema in another form would fail the whole request.
 * Throws if it cannot be rewritten.
 */
export function inputSchemaOf(declared: unknown): InputSchema {
  const rewriter = new Rewriter(declared);
  const { type = "object", properties, required, ...rest } = rewriter.top(declared);
  if (![type].flat().includes("object")) throw new Error("its input is not an object");
  const names = plainNames(Object.keys(properties));
  const plain = (name: string) => names.get(name) ?? name;
  const { definitions, dropped } = rewriter;
  return {
    schema: {
      type: "object",
      properties: Object.fromEntries(
        Object.entries(properties).map(([name, schema]) => [plain(name), schema]),
      ),
      ...(required.length > 0 && { required: required.map(plain) }),
      ...rest,
      ...(definitions.size > 0 && { $defs: Object.fromEntries(definitions) }),
    },
    renamed: Object.fromEntries([...names].map(([own, name]) => [name, own])),
    dropped: [...dropped],
  };
}

type Flat = Schema & { properties: Schema; required: string[] };

class Rewriter {
  /** Whatever is referred to moves here, because its old place may be merged away or renamed. */
  readonly definitions = new Map<string, unknown>();
  readonly dropped = new Set<string>();
  readonly #names = new Map<string, string>();
  /** The schemas that are being merged, so that a schema which includes itself is merged only once. */
  readonly #merging = new Set<unknown>();

  constructor(readonly root: unknown) {}

  /** One object with the properties of all its parts and alternatives. */
  top(declared: unknown): Flat {
    if (this.#merging.has(declared)) return { properties: {}, required: [] };
    this.#merging.add(declared);
    // Chat Completions refuses `enum` and `not` at the top too.
    const { $ref, allOf, anyOf, oneOf, enum: _enum, not: _not, ...rest } = objectOf(declared);
    const { properties, required, ...own } = objectOf(this.#valid(rest, 0));
    const referred = $ref === undefined ? [] : [this.#target($ref)];
    const parts = [...referred, ...listOf(allOf)].map((part) => this.top(part));
    const choices = [anyOf, oneOf].map((list) => listOf(list).map((each) => this.top(each)));
    this.#merging.delete(declared);

    const all: Flat[] = [
      { ...own, properties: objectOf(properties), required: listOf(required).map(String) },
      ...parts,
      ...choices.map(eitherOf),
    ];
    const description = all.flatMap((part) => part.description ?? []).join("\n");
    return {
      ...own,
      ...(description && { description }),
      properties: mergeProperties(all, "allOf"),
      required: [...new Set(all.flatMap((part) => part.required))],
    };
  }

  #valid(declared: unknown, depth: number): unknown {
    if (depth > DEEPEST) throw new Error(`its input is nested over ${DEEPEST} deep`);
    if (typeof declared === "boolean") return declared;
    const given = isObject(declared) ? upgraded(declared) : { type: declared };
    const kept = Object.entries(given).flatMap(([keyword, value]) => {
      if (LEFT_BEHIND.test(keyword)) return [];
      const valid = this.#keyword(keyword, value, depth + 1);
      if (valid === undefined) this.dropped.add(keyword);
      return valid === undefined ? [] : [[keyword, valid]];
    });
    const schema = Object.fromEntries(kept);
    // Chat Completions refuses an array that says nothing of its items.
    return [schema.type].flat().includes("array") ? { items: {}, ...schema } : schema;
  }

  /** The keyword's value, or undefined if it has no valid one. */
  #keyword(keyword: string, value: unknown, depth: number): unknown {
    const valid = (schema: unknown) => this.#valid(schema, depth);
    if (keyword === "$ref") return this.#reference(value);
    if (HOLDS_SCHEMA.test(keyword)) return valid(value);
    if (HOLDS_LIST.test(keyword))
      return listOf(value).length ? listOf(value).map(valid) : undefined;
    if (HOLDS_MAP.test(keyword)) {
      return Object.fromEntries(Object.entries(objectOf(value)).map(([k, v]) => [k, valid(v)]));
    }
    return ajv.validateSchema({ [keyword]: value }) ? value : undefined;
  }

  #reference(pointer: unknown): string | undefined {
    const target = this.#target(pointer);
    if (typeof pointer !== "string" || target === undefined) return undefined;
    let name = this.#names.get(pointer);
    if (name === undefined) {
      name = freeName(pointer.slice(pointer.lastIndexOf("/") + 1), this.definitions);
      this.#names.set(pointer, name);
      this.definitions.set(name, {}).set(name, this.#valid(target, 0));
    }
    return `#/$defs/${name}`;
  }

  /** Only a pointer into the schema itself is followed. */
  #target(pointer: unknown): unknown {
    const [start, ...steps] = String(pointer).split("/");
    if (start !== "#") return undefined;
    return steps.reduce((at: unknown, step) => {
      const key = step
        .replace(/(%[\da-f]{2})+/gi, decodeURIComponent)
        .replaceAll("~1", "/")
        .replaceAll("~0", "~");
      return Object.hasOwn(Object(at), key) ? (at as Schema)[key] : undefined;
    }, this.root);
  }
}

/** Rewrites the forms of drafts 3 to 7 that 2020-12 writes differently. */
function upgraded(schema: Schema): Schema {
  const { items, required, ...rest } = schema;
  const marked = Object.entries(objectOf(schema.properties)).flatMap(([name, property]) =>
    objectOf(property).required === true ? name : [],
  );
  const names = [...new Set([...listOf(required), ...marked])];
  return {
    ...rest,
    ...(items !== undefined && (Array.isArray(items) ? { prefixItems: items } : { items })),
    ...(names.length > 0 && { required: names }),
  };
}

/** Only what every alternative requires stays required. The other requirements go into the description. */
function eitherOf(alternatives: Flat[]): Flat {
  const lists = alternatives.map(({ required }) => required);
  const required = (lists[0] ?? []).filter((name) => lists.every((list) => list.includes(name)));
  const differ = lists.some((list) => list.length > required.length);
  return {
    ...(differ && { description: mcpTexts.alternatives(lists) }),
    properties: mergeProperties(alternatives, "anyOf"),
    required,
  };
}

function mergeProperties(schemas: Flat[], combiner: "allOf" | "anyOf"): Schema {
  const forms = new Map<string, unknown[]>();
  for (const [name, form] of schemas.flatMap(({ properties }) => Object.entries(properties))) {
    const known = forms.get(name) ?? [];
    if (!known.some((other) => isDeepStrictEqual(other, form))) forms.set(name, [...known, form]);
  }
  return Object.fromEntries(
    [...forms].map(([name, all]) => [name, all.length === 1 ? all[0] : { [combiner]: all }]),
  );
}

/** A new name for each that needs one. */
function plainNames(names: string[]): Map<string, string> {
  const taken = new Set(names);
  const renamed = new Map<string, string>();
  for (const own of names.filter((name) => !PROPERTY_NAME.test(name))) {
    const name = freeName(own, taken);
    taken.add(name);
    renamed.set(own, name);
  }
  return renamed;
}

function freeName(wanted: string, taken: { has(name: string): boolean }): string {
  const stem = wanted.replace(/[^\w.-]/g, "_").slice(0, 58) || "_";
  let name = stem;
  for (let number = 2; taken.has(name); number++) name = `${stem}_${number}`;
  return name;
}
