/** `str.format` as Jinja's sandbox runs it, which is through `string.Formatter` and not the C code. */

import { Fault } from '../../base/fault.js';
import { checkSize, spend } from '../../base/limits.js';
import { say, term } from '../../base/message.js';
import { getAttribute } from '../operations/attributes.js';
import { ascii, repr, str } from '../operations/print.js';
import { getItem, requireItem } from '../operations/subscript.js';
import { pyError, valueError } from '../values/exceptions.js';
import { escape as escapeHtml } from '../values/markup.js';
import { typeName, type Value } from '../values/object.js';
import { Markup } from '../values/types.js';
import { formatValue } from './format.js';

export interface FormatArguments {
  readonly args: readonly Value[];
  /** Any mapping. */
  readonly kwargs: Value;
  /** Whether the format is Markup, which escapes what it puts in. */
  readonly escaping: boolean;
}

/** A specification may hold fields, and theirs may not. */
const NESTING = 2;
/** Text, and then a doubled brace, a single one or the end. */
const LITERAL = /([^{}]*)(\{\{|\}\}|[{}]|$)/y;
/** A field's name and conversion. Between square brackets, anything belongs to the name. */
const FIELD = /((?:[^{}:![]|\[[^\]]*\])*)(?:!(.))?([:}])/suy;
const STEP = /\.([^.[]+)|\[([^\]]+)\]/y;
const CONVERSIONS = new Map([
  ['s', str],
  ['r', repr],
  ['a', ascii],
]);

/** `text.format(...)`. Fails with Python's exception for a bad field, and with `undefined` for a missing member. */
export function formatText(text: string, given: FormatArguments): string {
  return new Formatter(given).expand(text, NESTING);
}

class Formatter {
  /** The next automatic index, or `manual` once a field has given its own. */
  private next: number | 'manual' = 0;

  constructor(private readonly given: FormatArguments) {}

  expand(text: string, depth: number): string {
    if (depth < 0) throw valueError(say`Max string recursion exceeded`);
    let result = '';
    for (let at = 0; at < text.length; ) {
      const [whole, literal, brace] = matchAt(LITERAL, text, at) as RegExpExecArray;
      at += whole.length;
      if (brace === '}') throw valueError(say`Single '}' encountered in format string`);
      result += literal + brace.slice(1);
      if (brace !== '{') continue;
      const field = matchAt(FIELD, text, at);
      if (!field) throw valueError(say`expected '}' at the end of a field in format string`);
      const [head, name, conversion, end] = field;
      const specStart = at + head.length;
      at = end === ':' ? afterSpec(text, specStart) : specStart;
      const value = convert(this.lookUp(name), conversion);
      result += this.format(value, this.expand(text.slice(specStart, at - 1), depth - 1));
      spend(1);
      checkSize(result.length);
    }
    return result;
  }

  private format(value: Value, spec: string): string {
    if (!this.given.escaping) return formatValue(value, spec);
    if (!(value instanceof Markup)) return escapeHtml(formatValue(value, spec)).text;
    if (spec !== '') throw valueError(say`Unsupported format specification for Markup.`);
    return value.text;
  }

  private lookUp(written: string): Value {
    const name = this.numbered(written);
    let at = name.search(/[.[]|$/);
    const first = keyOf(name.slice(0, at));
    let value = typeof first === 'number' ? this.given.args[first] : requireItem(this.given.kwargs, first);
    if (value === undefined) throw pyError('IndexError', say`the format needs more than ${first} arguments`);
    while (at < name.length) {
      const step = matchAt(STEP, name, at);
      if (!step) throw valueError(say`an empty or malformed attribute in format string`);
      value = member(value, step[1] ?? keyOf(step[2]), step[1] !== undefined);
      at += step[0].length;
    }
    return value;
  }

  /** Only a bare `{}` or `{0}` counts as automatic or manual. So `{.name}` looks for the keyword ''. */
  private numbered(name: string): string {
    if (name !== '' && typeof keyOf(name) !== 'number') return name;
    if (name === '' && this.next !== 'manual') return String(this.next++);
    if (name === '' || (this.next !== 0 && this.next !== 'manual')) {
      throw valueError(say`cannot switch from manual field specification to automatic field numbering`);
    }
    this.next = 'manual';
    return name;
  }
}

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

/** The position after the brace that closes a field. */
function afterSpec(text: string, start: number): number {
  for (let at = start, open = 1; at < text.length; at++) {
    if (text[at] === '{') open++;
    if (text[at] === '}' && --open === 0) return at + 1;
  }
  throw valueError(say`unmatched '{' in format spec`);
}

function keyOf(name: string): string | number {
  return /^\d+$/.test(name) ? Number(name) : name;
}

function convert(value: Value, conversion: string | undefined): Value {
  if (conversion === undefined) return value;
  const print = CONVERSIONS.get(conversion);
  if (!print) throw valueError(say`Unknown conversion specifier ${conversion}`);
  return print(value);
}

/** As in a template, `.name` falls back on the item and `[name]` on the attribute. */
function member(owner: Value, key: string | number, attributeFirst: boolean): Value {
  const attribute = (): Value | undefined =>
    typeof key === 'string' && !key.startsWith('_') ? getAttribute(owner, key) : undefined;
  const item = (): Value | undefined => getItem(owner, key);
  for (const look of attributeFirst ? [attribute, item] : [item, attribute]) {
    const found = look();
    if (found !== undefined) return found;
  }
  throw new Fault('undefined', say`'${term(typeName(owner))} object' has no attribute ${repr(key)}`, {
    exception: 'UndefinedError',
  });
}
