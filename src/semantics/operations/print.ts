import type { Fault } from '../../base/fault.js';
import { checkSize, spend } from '../../base/limits.js';
import { say, term } from '../../base/message.js';
import { Bound } from '../values/builtin.js';
import { Dict } from '../values/dict.js';
import { typeError, valueError } from '../values/exceptions.js';
import { PyObject, typeName, type Value } from '../values/object.js';
import type { PySet } from '../values/set.js';
import { Bytes, Float, Markup, PyIterator, Tuple } from '../values/types.js';

/** CPython refuses to convert longer ints to or from decimal text. */
export const MAX_INT_DIGITS = 4300;
const TOO_MANY_DIGITS = 10n ** BigInt(MAX_INT_DIGITS);

/** Stands where Python prints an object's address, which differs from run to run. */
const ADDRESS = '0x7f0000000000';

/** Python's `str(value)`. */
export function str(value: Value): string {
  if (typeof value === 'string') return value;
  if (value instanceof Markup) return value.text;
  return value instanceof PyObject && value.str ? value.str() : repr(value);
}

/** Python's `repr(value)`. */
export function repr(value: Value): string {
  switch (typeof value) {
    case 'string':
      return quote(value, UNPRINTABLE);
    case 'number':
      return String(value);
    case 'boolean':
      return value ? 'True' : 'False';
    case 'bigint':
      if (value >= TOO_MANY_DIGITS || -value >= TOO_MANY_DIGITS) throw tooManyDigits();
      return String(value);
  }
  if (value === null) return 'None';
  if (Array.isArray(value)) return guarded(value, '[...]', () => `[${joined(value, repr)}]`);
  if (value.repr) return value.repr();
  if (value instanceof Dict) return guarded(value, value.ordered ? '...' : '{...}', () => dictRepr(value));
  if (value instanceof Float) return floatRepr(value.value);
  if (value instanceof Tuple) return guarded(value, '(...)', () => tupleText(value, repr));
  if (value instanceof Markup) return `Markup(${repr(value.text)})`;
  if (value instanceof Bytes) return `b${quote(value.data.toString('latin1'), UNPRINTABLE_BYTE)}`;
  return objectRepr(value);
}

export function tooManyDigits(): Fault {
  return valueError(say`Exceeds the limit (${term(MAX_INT_DIGITS)}) for integer string conversion`);
}

/** Python's `ascii(value)`. */
export function ascii(value: Value): string {
  return repr(value).replace(/[^\0-\x7f]/gu, escapeCharacter);
}

/** Python's `repr(float)`: the shortest digits that read back, with an exponent from 1e16 and below 1e-4. */
export function floatRepr(value: number): string {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? 'nan' : `${value < 0 ? '-' : ''}inf`;
  if (value === 0) return Object.is(value, -0) ? '-0.0' : '0.0';
  const size = Math.abs(value);
  if (size >= 1e16 || size < 1e-4) return value.toExponential().replace(/(?<=e[+-])\d$/, '0$&');
  return Number.isInteger(value) ? `${value}.0` : String(value);
}

/**
 * What `{{ value }}` prints. Salt's `finalizer` first turns each mapping into a `PrintableDict`,
 * which prints those of its values that are text with `quoted`.
 */
export function printable(value: Value, quoted = repr): string {
  if (typeof value === 'string') return value;
  if (value instanceof Dict) {
    // PrintableDict.__str__ takes the repr of strings only.
    return entriesText(value, (item) => (isText(item) ? quoted(item) : printable(item, quoted)));
  }
  const isContainer = Array.isArray(value) || value instanceof Tuple || isSet(value);
  return isContainer ? finalizedRepr(value, quoted) : str(value);
}

function isText(value: Value): boolean {
  return typeof value === 'string' || value instanceof Markup;
}

// values/set.ts imports this file, so its class is known here only by name.
function isSet(value: Value): value is PySet {
  return value instanceof PyObject && value.typeName === 'set';
}

function finalizedRepr(value: Value, quoted: typeof repr): string {
  const print = (item: Value): string => finalizedRepr(item, quoted);
  if (Array.isArray(value)) return `[${joined(value, print)}]`;
  if (value instanceof Dict) return entriesText(value, (item) => (isText(item) ? quoted(item) : print(item)));
  // The finalizer builds a set anew, which can change its order.
  if (isSet(value)) return repr(value.filter(() => true));
  if (!(value instanceof Tuple)) return repr(value);
  // The finalizer rebuilds a tuple by calling its class with one list, which a named tuple refuses.
  if (value.constructor !== Tuple)
    throw typeError(say`Salt cannot print a ${term(value.typeName)}: make it a list`);
  return tupleText(value, print);
}

const printing = new Set<object>();

/** `print()`, or `marker` for a container that is being printed further out. */
export function guarded(container: object, marker: string, print: () => string): string {
  if (printing.has(container)) return marker;
  printing.add(container);
  try {
    return print();
  } finally {
    printing.delete(container);
  }
}

/** The printed items, with commas between them. */
export function joined<Item>(items: readonly Item[], print: (item: Item) => string): string {
  spend(items.length + 1);
  let text = '';
  for (let i = 0; i < items.length; i++) {
    text += i === 0 ? print(items[i]) : `, ${print(items[i])}`;
    checkSize(text.length);
  }
  return text;
}

function tupleText({ items }: Tuple, print: (item: Value) => string): string {
  return `(${joined(items, print)}${items.length === 1 ? ',' : ''})`;
}

function entriesText(dict: Dict, print: (value: Value) => string): string {
  return `{${joined(dict.entries(), ([key, value]) => `${repr(key)}: ${print(value)}`)}}`;
}

function dictRepr(dict: Dict): string {
  if (!dict.ordered) return entriesText(dict, repr);
  if (dict.size === 0) return 'OrderedDict()';
  return `OrderedDict([${joined(dict.entries(), ([key, value]) => `(${repr(key)}, ${repr(value)})`)}])`;
}

function objectRepr(value: PyObject): string {
  if (value instanceof PyIterator && value.typeName === 'generator') {
    return `<generator object <genexpr> at ${ADDRESS}>`;
  }
  if (value instanceof Bound) {
    const { name, context } = value;
    if (context instanceof Markup) return `<bound method Markup.${name} of ${repr(context)}>`;
    const isMethod = typeof context !== 'object' || Array.isArray(context) || context instanceof PyObject;
    if (!isMethod || context === undefined) return `<function ${name} at ${ADDRESS}>`;
    return `<built-in method ${name} of ${typeName(context)} object at ${ADDRESS}>`;
  }
  return `<${value.typeName} object at ${ADDRESS}>`;
}

const PLAIN = /^[ -&(-[\]-~]*$/;
const UNPRINTABLE = /(?! )[\\\p{C}\p{Z}]/gu;
const UNPRINTABLE_BYTE = /[^ -[\]-~]/g;
const SHORT_ESCAPES = new Map([
  ['\\', '\\\\'],
  ['\n', '\\n'],
  ['\r', '\\r'],
  ['\t', '\\t'],
]);

function quote(text: string, unprintable: RegExp): string {
  if (PLAIN.test(text)) return `'${text}'`;
  const body = text.replace(unprintable, (found) => SHORT_ESCAPES.get(found) ?? escapeCharacter(found));
  if (!text.includes("'")) return `'${body}'`;
  return text.includes('"') ? `'${body.replaceAll("'", "\\'")}'` : `"${body}"`;
}

/** A character as `\xe9`, `\u20ac` or `\U0001f600`. */
export function escapeCharacter(character: string): string {
  const hex = (character.codePointAt(0) as number).toString(16);
  if (hex.length <= 2) return `\\x${hex.padStart(2, '0')}`;
  return hex.length <= 4 ? `\\u${hex.padStart(4, '0')}` : `\\U${hex.padStart(8, '0')}`;
}
