import { type Argument, type Effect, unknownEffect } from "./options.js";

/** Longer scripts are not analysed, so that no line takes long to check. */
const LONGEST_SCRIPT = 10_000;

/** An option that is not known to be harmless is an effect, since it may hide where the script is. */
export function sedEffects(args: readonly Argument[]): Effect[] {
  const effects: Effect[] = [];
  let hasScript = false;
  let operandsOnly = false;
  const script = (argument: Argument, text = argument.text) => {
    // On macOS, `-i` is followed by a suffix, which is usually empty.
    hasScript ||= text !== "";
    effects.push(...scriptEffects(argument, text, sedOnlyPrints));
  };
  const pending = args.values();
  for (const argument of pending) {
    const { text } = argument;
    if (operandsOnly || (!argument.mayBeOption && !/^-./s.test(text))) {
      if (!hasScript) script(argument);
      continue;
    }
    if (!argument.literal) return [unknownEffect(argument)];
    operandsOnly = text === "--";
    if (operandsOnly || SED_FLAGS.test(text)) continue;

    const [, option = text, value] =
      /^-[nErsuz]*([efiI])(.+)?$/s.exec(text) ?? /^(--[^=]+)(?:=(.*))?$/s.exec(text) ?? [];
    const name = SED_OPTIONS.get(option) ?? option;
    if (name !== "-e") effects.push({ name, argument });
    if (name !== "-e" && name !== "-f") continue;
    const holder = value === undefined ? pending.next().value : argument;
    if (holder && (name === "-e" || !holder.literal)) script(holder, value);
    hasScript = true;
  }
  return effects;
}

const SED_FLAGS =
  /^(?:-[nErsuz]+|--(?:quiet|silent|regexp-extended|separate|unbuffered|null-data|posix|sandbox|debug|help|version))$/;
const SED_OPTIONS = new Map(
  Object.entries({
    e: "-e",
    "--expression": "-e",
    f: "-f",
    "--file": "-f",
    i: "-i",
    I: "-i",
    "--in-place": "-i",
  }),
);

const BRACKETS = String.raw`\[(?:\^|(?!\^))(?:\]|(?!\]))(?:\[:\w+:\]|\[(?![:.=])|[^\][\n])*\]`;
const pattern = (end: string) => String.raw`(?:\\.|${BRACKETS}|(?!${end})[^\\[\n])*${end}`;
const replacement = (end: string) => String.raw`(?:\\.|(?!${end})[^\\\n])*${end}`;
const ADDRESS = String.raw`(?:[+~]?\d+(?:~\d+)?|\$|/${pattern("/")}[IM]*)`;
const END = String.raw`[ \t]*(?=[;}\n]|$)`;
/** Every command but `w`, `W` and `e`, and every flag of `s` but `w` and `e`. */
const SED_COMMAND = new RegExp(
  String.raw`[\s;]*(?:${ADDRESS}(?: *, *${ADDRESS})?)?[ !]*(?:${[
    "[{}]",
    String.raw`[pPdDnNgGhHxzF=]${END}|[lqQ] *\d*${END}|[:btT] *\w*${END}`,
    String.raw`s(?<s>[/|#,:;@!%_~=+])${pattern(String.raw`\k<s>`)}${replacement(String.raw`\k<s>`)}[gpiImM\d]*${END}`,
    `y/${replacement("/")}${replacement("/")}${END}`,
    String.raw`(?:[aic]\\\n|[aicrR#])[^\n]*`,
  ].join("|")})`,
  "gy",
);

function sedOnlyPrints(script: string): boolean {
  return /^[\s;]*$/.test(script.replace(SED_COMMAND, ""));
}

/** As for sed, any option but the usual ones is an effect. */
export function awkEffects(args: readonly Argument[]): Effect[] {
  const effects: Effect[] = [];
  let hasScript = false;
  const pending = args.values();
  for (const argument of pending) {
    const { text } = argument;
    const isOption = /^-./s.test(text);
    const value = /^-[Fvf]$/.test(text) ? pending.next().value : undefined;
    if (value?.literal === false) return [unknownEffect(value)];
    if (argument.mayBeOption) return [unknownEffect(argument)];
    if (!isOption && !hasScript) effects.push(...scriptEffects(argument, text, awkOnlyPrints));
    if (isOption && !/^(?:-[Fv]|--(?:field-separator=|assign=|version$|csv$))/.test(text)) {
      effects.push({ name: text.startsWith("-f") ? "-f" : text, argument });
    }
    hasScript ||= !isOption || text.startsWith("-f");
  }
  return effects;
}

const PIPE = /(?<!\|)\|(?!\|)/;
/** A `print` up to where it ends or redirects, or to where a `/` or `#` leaves that in doubt. */
const PRINTED = /^(?:"(?:\\.|[^"\\\n])*"|[^"/#>|;}])*/;

/** Errs towards false: text that only looks like `system` or a redirection counts as one. */
function awkOnlyPrints(script: string): boolean {
  if (/system|@\s*[A-Za-z_]|\/inet|\\\r?\n/.test(script)) return false;
  if (script.includes("getline") && PIPE.test(script)) return false;
  return [...script.matchAll(/print/g)].every(({ index }) => {
    const rest = script.slice(index).replace(PRINTED, "");
    return /^[;}]/.test(rest) || !(rest.includes(">") || PIPE.test(rest));
  });
}

function scriptEffects(argument: Argument, text: string, onlyPrints: (text: string) => boolean) {
  if (!argument.literal) return [unknownEffect(argument)];
  return text.length <= LONGEST_SCRIPT && onlyPrints(text) ? [] : [{ name: text, argument }];
}
