import type { Session } from "@troupe/coordinator";
import { runtimeKind, sandboxFor } from "@troupe/declarations";
import type { Access } from "@troupe/permissions";
import type { Turn } from "@troupe/runtime";
import { mayEdit } from "@troupe/services";
import type { Catalogue } from "@troupe/workspace";

/** For one turn or check in the working copy. Until `begin` is called, it does no work at all. */
export interface EditWatch {
  readonly isOn: boolean;
  /** Resolves once files may be changed. It may be called again and again. */
  begin(): Promise<void>;
  /** Call it before the working copy passes on. */
  end(): Promise<void> | undefined;
}

/**
 * True only for what is declared to change files. The working copy is shared, so watching anything else would blame it
 * for changes that others made.
 */
export function mayChangeFiles(
  by: Parameters<NonNullable<Turn["beforeChange"]>>[0] | "runtime",
  catalogue: Catalogue,
  { persona: handle, role }: Session,
  access: Access,
): boolean {
  const persona = role === "summary" ? undefined : catalogue.persona(handle);
  if (!persona) return false;
  switch (by) {
    case "edit":
      return true;
    case "shell":
      return mayEdit(access) || sandboxFor(persona, catalogue.settings) === "off";
    case "tool":
      return role === "exclusive";
    case "runtime": {
      const kind = runtimeKind(persona);
      return kind === "command" || (kind === "app" && role === "exclusive");
    }
  }
}
