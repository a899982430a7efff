/** Each run leans one way, since some faults need several rare things at once. With their weights. */
export const MOODS = {
  plain: 40,
  /** Many guards, pushes and compactions. */
  guarded: 15,
  /** Small budgets. */
  thrifty: 15,
  /** The model is down about every other time. */
  stormy: 10,
  /** Every persona needs the working copy, and most commissions go abroad. */
  contended: 10,
  /** Work is sent back until it runs out of passes. */
  fussy: 9,
  /** Every persona passes its task on, as far as the depth limit. */
  deep: 1,
};

export type Mood = keyof typeof MOODS;
