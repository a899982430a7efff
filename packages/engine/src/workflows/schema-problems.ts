import type { Diagnostic } from "@troupe/core";
import type { Gateway } from "@troupe/declarations/rules";

/** Each schema that would refuse its workflow's start. The compiler is loaded only if there is one to try. */
export async function schemaProblems({ schemas }: Gateway): Promise<Diagnostic[]> {
  if (schemas.length === 0) return [];
  const { schemaFault } = await import("@troupe/workflows");
  const problems = schemas.flatMap(({ schema, ...place }): Diagnostic[] => {
    const fault = schemaFault(schema);
    if (fault === undefined) return [];
    const msg = `This is not a JSON Schema, so its workflow cannot be started: ${fault}.`;
    const remedy = "Write it as draft 2020-12, or name draft-07 in $schema.";
    return [{ severity: "warning", code: "INVALID_SCHEMA", ...place, msg, remedy }];
  });
  return problems.sort((a, b) => a.file.localeCompare(b.file) || a.line - b.line);
}
