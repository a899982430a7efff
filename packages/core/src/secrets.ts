/** Passes text on as it arrives. It may hold some back, until it has seen more or the text ends. */
export interface TextFilter {
  add(chunk: string): string;
  end(): string;
}

export interface Secret {
  name: string;
  /** One way in which the secret may appear in a text. */
  value: string;
}

type Variables = Iterable<readonly [name: string, value: string | undefined]>;

const SECRET_NAME =
  /(^|_)(TOKEN|SECRET|API_?KEY)$|_(KEY|PASS|PWD)$|(^|_)SECRET_KEY_|PASSWORD|PASSWD|PASSPHRASE/i;
/** These say where a secret is, or whose session a process serves. */
const POINTER = /_(FILE|DIR|PATH)$/i;
const NEVER_SECRET = /^(NXC_|GIT_CONFIG_KEY_\d+$|(OLD)?PWD$)/;
const URL_PASSWORD = /:\/\/[^\s/:@]*:([^\s/]+)@/;

/** Whether a variable's name or value says that it is a secret. */
export function looksSecret(name: string, value: string): boolean {
  if (NEVER_SECRET.test(name)) return false;
  return (SECRET_NAME.test(name) && !POINTER.test(name)) || URL_PASSWORD.test(value);
}

const SHORTEST = 8;
/** Masking these would hide nothing, and would garble every text that has the word. */
const DEFAULTS = /^(password|postgres|postgresql|changeme|localhost|undefined)$/i;
const REFERENCE = /^\$(\{\w+\}|[A-Z_]+)$/;
const PEM_FRAME = /^-----(BEGIN|END) [A-Z ]+-----$/;
const MASK = /\[secret [^\s[\]]+\]/g;

export const maskOf = (name: string): string => `[secret ${name}]`;

/** The masks in a text, whoever put them there. */
export const masksIn = (text: string): string[] => text.match(MASK) ?? [];

/** All the values to mask among these variables. Those in `listed` count even if they do not look secret. */
export function secretsAmong(variables: Variables, listed: readonly string[] = []): Secret[] {
  return [...variables].flatMap(([name, value = ""]) =>
    listed.includes(name) || looksSecret(name, value)
      ? [...new Set(formsOf(value.trim()))].map((form) => ({ name, value: form }))
      : [],
  );
}

/** A value as programs print it by accident: whole or a line of it, in JSON, a URL or a shell's trace, or only its password. */
function formsOf(value: string): string[] {
  if (!isWorthMasking(value)) return [];
  const lines = value.split(/\r?\n/);
  const password = URL_PASSWORD.exec(value)?.[1] ?? "";
  return [
    value,
    lines.join("\n"),
    lines.join("\r\n"),
    JSON.stringify(value).slice(1, -1),
    orAsItIs(encodeURIComponent, value),
    value.replaceAll("'", "'\\''"),
    ...lines.map((line) => line.trim()),
    password,
    orAsItIs(decodeURIComponent, password),
  ].filter(isWorthMasking);
}

const isWorthMasking = (value: string) =>
  value.length >= SHORTEST &&
  ![DEFAULTS, REFERENCE, PEM_FRAME].some((pattern) => pattern.test(value)) &&
  masksIn(value).length === 0;

function orAsItIs(convert: (text: string) => string, text: string): string {
  try {
    return convert(text);
  } catch {
    return text;
  }
}
