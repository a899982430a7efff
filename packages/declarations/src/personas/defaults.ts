import type { Addressable, Profile } from "../persona.js";
import type { NxsFields } from "./schema.js";

type NxsProfile = Omit<Profile, "handle" | "description" | "tools" | "declaration">;

/** The part of a profile that the `nxs:` keys decide. */
export function withDefaults(nxs: NxsFields): NxsProfile {
  return {
    title: trimmed(nxs.title),
    expectedOutput: trimmed(nxs.expected_output),
    permissions: nxs.permissions ?? "default",
    stage: nxs.stage ?? undefined,
    model: nxs.model ?? undefined,
    prime: primeOf(nxs.prime ?? true),
    claudeMd: nxs.claude_md ?? "inherit",
    basePrompt: nxs.base_prompt ?? "claude_code",
    addressable: addressableOf(nxs.addressable ?? "general"),
    requires: nxs.requires ?? [],
    workingTree: nxs.working_tree ?? "shared",
    machine: trimmed(nxs.machine),
    runtime: trimmed(nxs.runtime),
    budget: nxs.budget,
  };
}

/** Text without the line end that a YAML block leaves. Blank text is absent. */
export function trimmed(text: string | null | undefined): string | undefined {
  return text?.trim() || undefined;
}

function primeOf(prime: NonNullable<NxsFields["prime"]>): Profile["prime"] {
  if (typeof prime === "boolean") return { flow: prime, memory: prime, chat: prime };
  return { flow: prime.flow ?? true, memory: prime.memory ?? true, chat: prime.chat ?? true };
}

function addressableOf(declared: NonNullable<NxsFields["addressable"]>): Addressable {
  if (declared === "general") return { humans: true, personas: "all", external: [] };
  const callers = declared === "none" || Array.isArray(declared) ? {} : declared;
  return {
    humans: callers.humans ?? false,
    personas: callers.personas ?? [],
    external: callers.external ?? [],
  };
}
