// What `nxs add` keeps beside the personas. Both lie in the declarations folder, which no persona may write.

export const LOCK_FILE = "sources.lock";
/** The folder with one file for each added rule. It is hidden so that its name cannot clash with a persona's. */
export const ADDED_RULES = ".rules";
