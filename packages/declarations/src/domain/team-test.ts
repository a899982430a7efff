import type { Diagnostic } from "@troupe/core";

export type Place = Pick<Diagnostic, "line" | "column">;

/** A value in a test, with the position at which a failure about it is reported. */
export type Placed<T> = { value: T; at: Place };

/** What became of a call. `failed`: it was let through, and reported an error. */
export type Outcome = "ok" | "failed" | "refused" | "held";

/** A file of `.nxs-personas/tests/`. */
export interface TeamTest {
  description: string | undefined;
  to: Placed<string>;
  request: string;
  /** The files that the project's copy starts with, by path. `false` means that the file is absent. */
  given: Placed<[path: string, content: string | false]>[];
  /** By persona or channel. A channel's moves are its summaries. */
  moves: { name: string; at: Place; moves: Move[] }[];
  person: Placed<PersonMove>[];
  timeout: Placed<number>;
  expect: {
    result: Placed<
      "succeeded" | "accepted" | "failed" | "escalated" | "rejected" | "needs_approval"
    >;
    steps: Placed<Placed<string>[]> | undefined;
    answer: Placed<string> | undefined;
    landed: Placed<boolean> | undefined;
    files: Placed<[path: string, wanted: boolean | string | { contains: string }]>[];
  };
}

export interface Move {
  at: Place;
  action: Action;
  /** `runs` is `ok` or `failed`. */
  expect: Placed<Outcome | "runs">;
  output: Placed<string> | undefined;
  told: Placed<string> | undefined;
  /** Whether the turn ends if this move gives somebody work. */
  wait: boolean;
}

export type Action =
  | { kind: "call"; tool: string; input: Record<string, unknown> }
  | { kind: "say"; text: string }
  | { kind: "send"; text: string; to: string }
  /** With `to`, in the thread that the persona opened to that colleague. */
  | { kind: "reply"; text: string; to?: string | undefined; flag?: "needs-rework" | "escalate" };

export type PersonMove =
  { kind: "reply" | "accept" | "restart"; text: string } | { kind: "land"; accept: boolean };
