// What keeps this machine from agreeing with the others is stored by subject, one problem to each.
// A copy whose frames have a gap, or cannot be read, is the subject of that problem itself.

/** The last attempt to sync has failed. */
export const UNREACHABLE = "server";

/** This database is older than what it has published. */
export const REWOUND = "rewound";

/** A message of the stream had no valid signature. */
export const FORGED = "forged";

/** A commit by that machine did not fit its chat. */
export const refusedFrom = (machine: string): string => `refused:${machine}`;
