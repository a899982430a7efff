import { channel, profile, randomTeam } from "@troupe/coordinator/fixtures";
import { sha256 } from "@troupe/core";
import {
  type Budget,
  type Channel,
  DEFAULT_SETTINGS,
  type Persona,
  type Rule,
  type RuleGuard,
  type Team,
} from "@troupe/declarations";
import { type LiveCatalogue, liveCatalogue } from "@troupe/workspace";
import fc from "fast-check";
import { type Bias, hasProject } from "./bias.js";
import type { Chance } from "./chance.js";
import { drawBudget, MODELS, PRICES } from "./prices.js";
import { changeChannel } from "./project.js";

export const BEFORE_REPLY = rule("review.code.first", "Read the whole change before you judge it.");
export const BEFORE_PUSH = rule("deploy.git.push", "Push nothing that you have not tested.");

const GUARDS: RuleGuard[] = [
  { kind: "guidance_acknowledged", subject: BEFORE_REPLY.subject },
  { kind: "guidance_acknowledged", subject: BEFORE_PUSH.subject, before: ["Bash(git push *)"] },
];

export interface Declared {
  team: Team;
  /** They bind every persona. */
  guards: RuleGuard[];
  catalogue: LiveCatalogue;
  dailyBudget?: Budget;
  /** For the observer, which does not go by the catalogue under test. */
  persona(handle: string | undefined): Persona | undefined;
  channel(name: string | undefined): Channel | undefined;
}

/** A random team, with guards and budgets in every place that takes them. */
export function declare(chance: Chance, bias: Bias): Declared {
  const [shape] = fc.sample(fc.noBias(randomTeam), { seed: chance.below(2 ** 31), numRuns: 1 });
  if (!shape) throw new Error("No team was drawn");
  const [hasGuards, hasBudgets] = [bias === "guarded" || chance.oneIn(4), bias === "lowBudgets"];
  const guards = () => GUARDS.filter(() => hasGuards && chance.oneIn(3));
  const budget = () => (hasBudgets && chance.oneIn(2) ? drawBudget(chance) : undefined);
  const handles = Object.keys(shape.personas);

  // A run polls, so the timeline would never come to rest while an item waits for the working copy.
  const unleased = bias === "board" && { workingTree: "shared" as const };

  const personas = Object.entries(shape.personas).map(([handle, fields]): Persona => {
    const external = handles
      .filter(() => bias === "deep" || !chance.oneIn(15))
      .map((role) => `*/${role}`);
    return profile(handle, {
      ...fields,
      ...(bias === "contended" && { workingTree: "exclusive" }),
      ...unleased,
      ...(hasProject(bias) && chance.oneIn(6) && { workingTree: "worktree" }),
      body: `You are ${handle}.`,
      model: chance.pick(Object.keys(PRICES)),
      tools: ["Bash"],
      permissions: "bypassPermissions",
      prime: { flow: false, memory: false, chat: false },
      claudeMd: "ignore",
      basePrompt: "none",
      requires: [],
      addressable: { humans: true, personas: "all", external },
      skills: chance.oneIn(4) ? [BEFORE_PUSH.subject, BEFORE_REPLY.subject] : [],
      guards: guards(),
      budget: budget(),
      declaration: { file: `/team/${handle}/SKILL.md`, folder: `/team/${handle}`, hash: handle },
    });
  });
  const shapes = [
    ...Object.entries(shape.channels).map(([name, it]) => channel(name, { ...it, ...unleased })),
    ...(hasProject(bias) ? [changeChannel(chance, handles)] : []),
  ];
  const channels = shapes.map((plain): Channel => {
    const { name } = plain;
    return {
      ...plain,
      steps: plain.steps.map((step) => ({ ...step, guards: guards() })),
      guards: guards(),
      budget: budget(),
      declaration: { file: `/team/channels/${name}.yaml`, origin: "workspace", hash: name },
    };
  });
  const settings = {
    ...DEFAULT_SETTINGS,
    sandbox: "off" as const,
    models: MODELS,
    prices: PRICES,
    maxSessions: chance.pick([1, 3, 16]),
    maxTurns: chance.pick([5, 200, 200]),
    maxOutageMs: chance.pick([1000, 60_000]),
    budget: budget(),
    ...(hasProject(bias) && chance.oneIn(4) && { worktree: { copy: [], setup: "install" } }),
  };
  const nothingWrong = { unusable: [], shadowed: [], unread: [], subjects: [], diagnostics: [] };
  const team = {
    path: "/team",
    skills: [],
    importedPaths: [],
    personas,
    channels,
    settings,
    ...nothingWrong,
  };
  const rulebook = { guards: guards(), rules: [BEFORE_REPLY, BEFORE_PUSH], files: [] };
  return {
    team,
    guards: rulebook.guards,
    catalogue: liveCatalogue(team, rulebook),
    persona: (handle) => personas.find((it) => it.handle === handle),
    channel: (name) => channels.find((it) => it.name === name),
  };
}

function rule(subject: string, body: string): Rule {
  return { subject, body, hash: sha256(body), verb: "review", lifecycle: "stable", source: "team" };
}
