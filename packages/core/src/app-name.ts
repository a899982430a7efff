const PREFIX = "app__";

/** How declarations and models refer to a tool or a runtime that an embedding app brings. */
export const appName = (name: string): string => PREFIX + name;

export const isAppName = (name: string): boolean => /^app__[\w-]{1,59}$/.test(name);
