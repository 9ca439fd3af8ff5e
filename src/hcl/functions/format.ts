/** `format` and `formatlist`. Their verbs look like Go's, but cty has its own rules for them. */

import { checkSize, spend } from '../../base/limits.js';
import { say } from '../../base/message.js';
import { abs } from '../../semantics/numbers/ratio.js';
import { repeat } from '../../semantics/text/strings.js';
import { required } from '../values/convert.js';
import { invalid } from '../values/faults.js';
import { Num } from '../values/number.js';
import { floatText } from '../values/number-text.js';
import { graphemes } from '../values/text.js';
import { BOOL, DYNAMIC, NUMBER, STRING } from '../values/types.js';
import { Computed, type HclValue, Sequence, textFrom } from '../values/value.js';
import { ANY_OR_NULL, type Functions, orUnknown, STRING_LIST, TEXT, variadic, WHOLE } from './define.js';
import { encodeJson } from './json.js';

interface Verb {
  readonly letter: string;
  readonly flags: string;
  readonly width: number;
  readonly precision: number | undefined;
}

const VERB = /%(?:%|([0#+ -]*)([1-9]\d*)?(?:\.(\d*))?(?:\[([1-9]\d*)\])?([a-zA-Z]))?/g;
const BASES: Record<string, [base: number, prefix: string]> = {
  b: [2, '0b'],
  o: [8, '0'],
  d: [10, ''],
  x: [16, '0x'],
  X: [16, '0x'],
};

function format(args: readonly HclValue[], pattern: string): string | Computed {
  let next = 0;
  let used = 0;
  let size = 0;
  const text = pattern.replace(VERB, (whole, flags, width, precision, position, letter) => {
    spend(4);
    if (whole === '%%') return '%';
    if (!letter) throw invalid(say`a '%' starts no valid verb: write a percent sign as '%%'`);
    const arg = args[position ? position - 1 : next];
    if (arg === undefined) throw invalid(say`there are too few arguments for the verbs`);
    next = position ? Number(position) : next + 1;
    used = Math.max(used, next);
    const piece = formatted(arg, {
      letter,
      flags,
      width: Number(width ?? 0),
      precision: precision === undefined ? undefined : Number(precision),
    });
    size += piece.length;
    checkSize(size);
    return piece;
  });
  if (used < args.length) throw invalid(say`there are more arguments than the verbs use`);
  return textFrom(args, text);
}

function formatted(value: HclValue, verb: Verb): string {
  const { letter, flags, precision } = verb;
  if (!'vtbodxXeEfgGsq'.includes(letter)) throw invalid(say`there is no verb '%${letter}'`);
  if (value instanceof Computed) return (letter === 's' && !precision ? value : new Computed()).shown;
  if (letter === 't') return `${required(value, BOOL)}`;
  if (letter in BASES) return integer(WHOLE.read(required(value, NUMBER)), verb);
  if (letter === 'v') {
    if (flags.includes('#')) return padded(encodeJson(value), verb);
    return padded(
      typeof value === 'string' ? value : value instanceof Num ? floatText(value, 'g') : encodeJson(value),
      verb,
    );
  }
  if (letter !== 's' && letter !== 'q') return float(required(value, NUMBER) as Num, verb);
  const whole = required(value, STRING) as string;
  const text = precision ? graphemes(whole).slice(0, precision).join('') : whole;
  return padded(letter === 'q' ? encodeJson(text) : text, verb);
}

function padded(text: string, { flags, width }: Verb): string {
  const fill = width ? repeat(flags.includes('0') ? '0' : ' ', width - graphemes(text).length) : '';
  return flags.includes('-') ? text + fill : fill + text;
}

function signOf(negative: boolean, flags: string): string {
  return negative ? '-' : (['+', ' '].find((sign) => flags.includes(sign)) ?? '');
}

function paddedNumber(head: string, digits: string, { flags, width }: Verb, zeros: boolean): string {
  const fill = repeat(zeros ? '0' : ' ', width - head.length - digits.length);
  return zeros ? head + fill + digits : flags.includes('-') ? head + digits + fill : fill + head + digits;
}

function integer(value: bigint, verb: Verb): string {
  const { letter, flags, precision } = verb;
  if (value === 0n && precision === 0) return '';
  const [base, prefix] = BASES[letter];
  const digits = abs(value).toString(base);
  const head = signOf(value < 0n, flags) + (flags.includes('#') ? prefix : '');
  const zeros = flags.includes('0') && !flags.includes('-') && precision === undefined;
  const text = paddedNumber(head, repeat('0', (precision ?? 0) - digits.length) + digits, verb, zeros);
  return letter === 'X' ? text.toUpperCase() : text;
}

function float(value: Num, verb: Verb): string {
  const { letter, flags, precision } = verb;
  if (value.infinite)
    return paddedNumber(value.negative ? '-' : flags.includes(' ') ? ' ' : '+', 'Inf', verb, false);
  const style = letter.toLowerCase() as 'e' | 'f' | 'g';
  const digits = floatText(value, style, precision ?? (style === 'g' ? undefined : 6)).replace(/^-/, '');
  return paddedNumber(
    signOf(value.negative, flags),
    letter === style ? digits : digits.toUpperCase(),
    verb,
    flags.includes('0'),
  );
}

function formatList(args: HclValue[], pattern: string): HclValue {
  const isList = (arg: HclValue): boolean =>
    arg instanceof Computed && (arg.type === DYNAMIC || ['list', 'set', 'tuple'].includes(arg.type.kind));
  if (args.some(isList)) return new Computed(STRING_LIST);
  const [length = 1, ...others] = args.flatMap((arg) => (arg instanceof Sequence ? arg.items.length : []));
  if (others.some((other) => other !== length)) throw invalid(say`the lists differ in length`);
  const row = (at: number): HclValue[] => args.map((arg) => (arg instanceof Sequence ? arg.items[at] : arg));
  return new Sequence(
    'list',
    Array.from({ length }, (_, at) => format(row(at), pattern)),
    STRING,
  );
}

export const formatFunctions: Functions = {
  /** format("%s:%03d", "a", 7) is "a:007" */
  format: variadic([TEXT], orUnknown(ANY_OR_NULL), STRING, format),
  /** formatlist("%s:%d", ["a", "b"], 80) is ["a:80", "b:80"] */
  formatlist: variadic([TEXT], orUnknown(ANY_OR_NULL), STRING_LIST, formatList),
};
