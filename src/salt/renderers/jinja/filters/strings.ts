import { spend } from '../../../../base/limits.js';
import { say } from '../../../../base/message.js';
import { callMethod, requireText } from '../../../../jinja/arguments.js';
import { add, multiply } from '../../../../semantics/operations/arithmetic.js';
import { intOf, toInt } from '../../../../semantics/operations/convert.js';
import { iterate, len, toList } from '../../../../semantics/operations/iterate.js';
import { str } from '../../../../semantics/operations/print.js';
import { requireItem } from '../../../../semantics/operations/subscript.js';
import { truthy } from '../../../../semantics/operations/truth.js';
import { encode, lstrip, strip } from '../../../../semantics/text/strings.js';
import { type Builtins, builtin } from '../../../../semantics/values/builtin.js';
import { attempt, isPyError, valueError } from '../../../../semantics/values/exceptions.js';
import type { Value } from '../../../../semantics/values/object.js';
import { Bytes, int, itemsOf, textOf } from '../../../../semantics/values/types.js';
import type { SaltContext } from '../../../context/minion.js';
import { joinPath, shellQuote, toNumber } from '../../../data/text.js';
import { isHashable } from './sets.js';

const UNIT_PREFIXES = 'bkmgtpezy';

function toBool(value: Value): boolean {
  const text = textOf(value);
  if (text !== undefined) return ['yes', '1', 'true'].includes(text.toLowerCase());
  return isHashable(value) ? (intOf(value) ?? 0) > 0 : len(value) > 0;
}

function toBytes(value: Value, encodings: Value, errors: Value): Value {
  const names = itemsOf(encodings) ?? [encodings ?? 'utf-8'];
  if (names.length === 0) throw valueError(say`to_bytes needs an encoding`);
  if (value instanceof Bytes) return value;
  const text = requireText(value, say`the value`);
  try {
    return new Bytes(
      encode(text, requireText(names[0], say`the encoding`), requireText(errors, say`errors`)),
    );
  } catch (error) {
    if (names.length === 1 || !isPyError(error, 'UnicodeEncodeError')) throw error;
    return toBytes(value, names.slice(1), errors);
  }
}

function humanToBytes(size: Value, defaultUnit: Value, metric: Value): Value {
  const text = strip(str(size));
  const digits = /^[\d.]*/.exec(text)?.[0] ?? '';
  const unit = (
    lstrip(text.slice(digits.length)) || requireText(defaultUnit, say`default_unit`)
  ).toLowerCase();
  if (unit.includes('\n')) throw valueError(say`a size must be on one line`);
  const amount = toNumber(digits);
  if (amount === digits || !/^(?:b|[kmgtpezy](?:i?b)?)$/.test(unit)) return 0;
  const base = unit.length === 2 && truthy(metric) ? 1000n : 1024n;
  return toInt(multiply(amount, int(base ** BigInt(UNIT_PREFIXES.indexOf(unit[0])))));
}

function toSnakeCase(value: Value): Value {
  const first = callMethod(requireItem(value, 0), 'lower');
  const letters = toList(value);
  const is = (index: number, test: string): boolean =>
    index < letters.length && truthy(callMethod(letters[index], test));
  let rest = '';
  for (let i = 1; i < letters.length; i++) {
    spend(1);
    if (is(i, 'isupper') && (is(i - 1, 'islower') || is(i + 1, 'islower'))) rest += '_';
    rest += str(callMethod(letters[i], 'lower'));
  }
  return add(first, rest);
}

function toCamelCase(value: Value, upper: Value): Value {
  const [first, ...rest] = toList(callMethod(value, 'split', '_'));
  const capitalized = (word: Value): Value => callMethod(word, 'capitalize');
  return add(truthy(upper) ? capitalized(first) : first, rest.map((word) => str(capitalized(word))).join(''));
}

function containsWhitespace(text: Value): boolean {
  for (const character of iterate(text)) {
    spend(1);
    if (truthy(callMethod(character, 'isspace'))) return true;
  }
  return false;
}

const toNum = builtin<SaltContext>('text', (_, text) => toNumber(text));

export const STRING_FILTERS: Builtins<SaltContext> = {
  // '1.5' | to_num -> 1.5
  to_num: toNum,
  // '22' | str_to_num -> 22
  str_to_num: toNum,
  // 'Yes' | to_bool -> True
  to_bool: builtin('val', (_, value) => toBool(value)),
  // 'é' | to_bytes -> b'\xc3\xa9'
  to_bytes: builtin('s, encoding?, errors?', (_, value, encoding = null, errors = 'strict') =>
    toBytes(value, encoding, errors),
  ),
  // '0xff' | is_hex -> True
  is_hex: builtin(
    'value',
    (_, value) => attempt(() => toInt(value, 16), 'TypeError', 'ValueError') !== undefined,
  ),
  // 'a b' | contains_whitespace -> True
  contains_whitespace: builtin('text', (_, text) => containsWhitespace(text)),
  // 'a b' | quote -> "'a b'"
  quote: builtin('txt', (_, text) => shellQuote(text)),
  // '2K' | human_to_bytes -> 2048
  human_to_bytes: builtin('size, default_unit?, handle_metric?', (_, size, unit = 'B', metric = false) =>
    humanToBytes(size, unit, metric),
  ),
  // 'maxClients' | to_snake_case -> 'max_clients'
  to_snake_case: builtin('camel_input', (_, text) => toSnakeCase(text)),
  // 'max_clients' | to_camelcase -> 'maxClients'
  to_camelcase: builtin('snake_input, uppercamel?', (_, text, upper = false) => toCamelCase(text, upper)),
  // '/etc' | path_join('/salt', 'minion') -> '/etc/salt/minion'
  path_join: builtin('*parts, use_posixpath?', (_, parts: Value[]) => joinPath(parts)),
  // 'anything' | skip -> ''
  skip: builtin('data', () => ''),
};
