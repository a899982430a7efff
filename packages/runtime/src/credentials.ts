/** The `ANTHROPIC_*` variables of an environment. One that is blank counts as unset. */
export function modelVariables(env: Record<string, string | undefined>): Record<string, string> {
  const variables: Record<string, string> = {};
  for (const [name, value] of Object.entries(env)) {
    if (name.startsWith("ANTHROPIC_") && value?.trim()) variables[name] = value.trim();
  }
  return variables;
}

/** Whether the variables hold a key or a token to ask a model with. */
export function hasCredentials(variables: Record<string, string>): boolean {
  return Boolean(variables.ANTHROPIC_API_KEY?.trim() || variables.ANTHROPIC_AUTH_TOKEN?.trim());
}
