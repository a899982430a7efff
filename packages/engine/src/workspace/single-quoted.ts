/** The text as one word of a shell line, in which nothing is expanded. */
export function singleQuoted(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}
