/** Some faults need several rare things at once, so each run favours one kind. The numbers are weights. */
export const BIASES = {
  plain: 40,
  /** Many guards, pushes and compactions. */
  guarded: 15,
  /** Small budgets, in tokens and in dollars. */
  lowBudgets: 15,
  /** The model is down about every other time. */
  outages: 10,
  /** Every persona needs the working copy, and most commissions go to another workspace. */
  contended: 10,
  /** Work is sent back until it runs out of passes. */
  rework: 9,
  /** Several changes are built in worktrees, checked and landed, while a person commits. */
  landing: 25,
  /** The same, for the items of a board that a run works through. */
  board: 25,
  /** Two or three machines share one workspace. */
  machines: 20,
  /** Every persona passes its task on, as far as the depth limit. */
  deep: 1,
};

export type Bias = keyof typeof BIASES;

/** Whether the team has the channel `change`, and its personas edit files. */
export const hasProject = (bias: Bias): boolean => bias === "landing" || bias === "board";
