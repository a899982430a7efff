import { nearest } from "@troupe/core";
import type { z } from "zod";
import { restrictionKind } from "../fields/restriction-keys.js";
import {
  asWarning,
  didYouMean,
  error,
  type Problem,
  quoted,
  warning,
} from "../problems/problem.js";
import { unknownKey } from "../yaml/check.js";
import type { Path, Positions, YamlSource } from "../yaml/source.js";
import {
  type ChannelFields,
  channelSchema,
  parseTimeout,
  preconditionSchema,
  stepSchema,
} from "./schema.js";

/** Problems with a channel's keys that the schema cannot find. Steps are checked separately. */
export function keyProblems(fields: ChannelFields, members: string[], at: Positions): Problem[] {
  return [
    ...memberProblems(fields, members, at),
    ...expectsProblems(fields, members, at),
    ...summaryProblems(fields, at),
    ...timeoutProblems(fields, at),
  ];
}

function memberProblems(fields: ChannelFields, members: string[], at: Positions): Problem[] {
  if (members.length === 0 && !fields.steps?.length) {
    const remedy = 'Name a persona or a channel under "members", or add "steps".';
    if (!fields.members) return [error("missing_key", at.value(), '"members" is missing.', remedy)];
    return [error("empty_channel", at.value("members"), "This channel has no members.", remedy)];
  }
  const report = fields.flow === "sequential" ? error : warning;
  const seen = new Set<string>();
  return (fields.members ?? []).flatMap((member, index) => {
    const repeated = seen.has(member);
    seen.add(member);
    if (!repeated) return [];
    const msg = `${quoted(member)} is a member already.`;
    const remedy = 'Name it once. To call on it twice in a round, use "steps".';
    return [report("duplicate_member", at.value("members", index), msg, remedy)];
  });
}

function expectsProblems(fields: ChannelFields, members: string[], at: Positions): Problem[] {
  const { expects, flow, steps } = fields;
  if (!Array.isArray(expects)) return [];
  if (flow === "sequential") {
    const msg = 'A sequential round waits for every member, so it cannot have "expects".';
    return [error("conflicting_keys", at.key("expects"), msg, "Remove one of the two keys.")];
  }
  if (steps?.length) return [ineffectiveKey(at, "expects", 'in a channel with "steps"')];
  return expects.flatMap((name, index) => {
    if (members.includes(name)) return [];
    const msg = `${quoted(name)} is expected to answer, and is not a member.`;
    const remedy = `${didYouMean(name, members)}Add it to "members", or remove it here.`;
    return [error("not_a_member", at.value("expects", index), msg, remedy)];
  });
}

function summaryProblems(fields: ChannelFields, at: Positions): Problem[] {
  if (fields.on_complete !== "summarize") {
    return (["summary_prompt", "summary_model"] as const)
      .filter((key) => fields[key])
      .map((key) => ineffectiveKey(at, key, 'without "on_complete: summarize"'));
  }
  if (fields.summary_prompt?.trim()) return [];
  const msg = '"summary_prompt" is missing, and "summarize" needs it.';
  const remedy = 'Add a line "summary_prompt: …" that says what the summary should hold.';
  return [error("missing_key", at.key("on_complete"), msg, remedy)];
}

function timeoutProblems({ timeout }: ChannelFields, at: Positions): Problem[] {
  if (typeof timeout !== "string" || parseTimeout(timeout)) return [];
  const msg = `"timeout" cannot be ${quoted(timeout)}.`;
  const remedy =
    "Write a duration above zero with a unit (s, m, h, d or w), such as 20m, or an instant such as 2030-01-31T17:00:00Z.";
  return [error("invalid_value", at.value("timeout"), msg, remedy)];
}

function ineffectiveKey(at: Positions, key: string, when: string): Problem {
  return warning("idle_key", at.key(key), `"${key}" has no effect ${when}.`, "Remove it.");
}

/** The keys that limit a round. If a misspelt one were ignored, the round would go further than intended. */
const LIMITS = ["preconditions", "expect", "guards", "budget", "working_tree"];

/** Reports the unknown keys of the channel at `root`. A key that was meant as a limit is an error. */
export function unknownKeys(source: YamlSource, root: Path): Problem[] {
  const unknownIn = (path: Path, schema: z.ZodObject) => {
    const known = Object.keys(schema.shape);
    return source.keysBesides(path, known).map((key) => {
      if (schema === stepSchema && key === "model") return modelOnStep(source, path);
      if (restrictionKind(key)) return toolsOnChannel(source, [...path, key]);
      const problem = unknownKey(source, path, key, known);
      const meant = nearest(key, known) ?? key;
      return LIMITS.includes(meant) ? problem : asWarning(problem);
    });
  };
  const inItems = (key: string, schema: z.ZodObject) =>
    source.items([...root, key]).flatMap((item) => unknownIn(item, schema));
  return [
    ...unknownIn(root, channelSchema),
    ...inItems("preconditions", preconditionSchema),
    ...inItems("steps", stepSchema),
  ];
}

function toolsOnChannel(source: YamlSource, path: Path): Problem {
  const msg = `${quoted(String(path.at(-1)))} would limit nothing: a channel cannot change a member's tools.`;
  return error("unknown_key", source.keyAt(path), msg, 'Limit the persona, with "allowed-tools".');
}

function modelOnStep(source: YamlSource, step: Path): Problem {
  const remedy = 'Use "stage": intern, junior, senior or principal.';
  const at = source.keyAt([...step, "model"]);
  return error("model_on_step", at, "A step cannot name a model.", remedy);
}
