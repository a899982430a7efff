/** What a person has declared about the sandbox. With nothing declared it is on, as `{}`. */
export type Sandbox = "off" | SandboxSettings;

/** Paths are as written: absolute, from `~/`, or from the operation's tree. */
export interface SandboxSettings {
  /** The hosts that may be reached. Absent means any. */
  network?: string[];
  write?: string[];
  read?: string[];
  denyRead?: string[];
  /** Secret variables that are passed to commands despite being secret. */
  env?: string[];
}

/** A persona's or a step's own sandbox setting replaces the workspace's. */
export function sandboxFor(
  own: { sandbox?: Sandbox | undefined } | undefined,
  settings: { sandbox?: Sandbox },
): Sandbox {
  return own?.sandbox ?? settings.sandbox ?? {};
}

interface Declared {
  network?: boolean | string[] | undefined;
  write?: string[] | null | undefined;
  read?: string[] | null | undefined;
  deny_read?: string[] | null | undefined;
  env?: string[] | null | undefined;
}

export function sandboxOf(declared: "off" | "on" | Declared): Sandbox {
  if (typeof declared === "string") return declared === "off" ? "off" : {};
  const { network = true, write, read, deny_read, env } = declared;
  return {
    ...(network !== true && { network: (network || []).map((host) => host.toLowerCase()) }),
    ...(write && { write }),
    ...(read && { read }),
    ...(deny_read && { denyRead: deny_read }),
    ...(env && { env }),
  };
}
