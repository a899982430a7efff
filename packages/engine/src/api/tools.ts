import type { SessionContext } from "./app.js";

/** A tool of the app's own. `defineTool` infers the type of its input. */
export interface Tool<Input = never> {
  /** A persona gets it by listing `app__NAME` under `allowed-tools`. */
  name: string;
  description: string;
  /** It must describe an object. An input that does not fit it never reaches `run`. */
  input: InputSchema;
  /** How long `run` may take before its signal is aborted. Default: two minutes. */
  timeoutMs?: number;
  /** Text goes to the model as it is, and any other value as JSON. What it throws is an error result. */
  run(input: Input, context: SessionContext): unknown;
}

export type InputSchema = StandardSchema | { type: "object"; [keyword: string]: unknown };

/** A schema that implements both Standard Schema and Standard JSON Schema, as zod's do. */
export interface StandardSchema<Output = unknown> {
  readonly "~standard": {
    readonly types?: { readonly output: Output } | undefined;
    validate(value: unknown): Validation<Output> | Promise<Validation<Output>>;
    readonly jsonSchema: { input(options: { target: "draft-2020-12" }): Record<string, unknown> };
  };
}

type Validation<Output> =
  { readonly value: Output; readonly issues?: undefined } | { readonly issues: readonly Issue[] };

interface Issue {
  readonly message: string;
  readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[] | undefined;
}

/** What a schema lets through. Whatever a JSON Schema says in other keywords is `unknown`. */
export type InputOf<Schema> =
  Schema extends StandardSchema<infer Output> ? Output : Described<Schema>;

type Described<Schema> = Schema extends { nullable: true }
  ? unknown
  : Schema extends { enum: readonly (infer Value)[] }
    ? Value
    : Schema extends { type: "object"; properties: infer Properties }
      ? Fields<Properties, Schema extends { required: readonly (infer Key)[] } ? Key : never>
      : Schema extends { type: "array"; items: infer Item }
        ? Described<Item>[]
        : Schema extends { type: infer Type extends keyof JsonTypes }
          ? JsonTypes[Type]
          : unknown;

type Fields<Properties, Required> = {
  -readonly [Key in keyof Properties & Required]: Described<Properties[Key]>;
} & {
  -readonly [Key in Exclude<keyof Properties, Required>]?: Described<Properties[Key]>;
};

interface JsonTypes {
  string: string;
  number: number;
  integer: number;
  boolean: boolean;
  null: null;
  array: unknown[];
  object: Record<string, unknown>;
}
