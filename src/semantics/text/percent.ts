/** Python's `%` formatting, for str, Markup and bytes. */

import { checkSize, spend } from '../../base/limits.js';
import { say, term } from '../../base/message.js';
import { character, floatDigits, intDigits, radixPrefix } from '../numbers/digits.js';
import { isNegative } from '../numbers/ratio.js';
import { intOf, toFloat, toIndex, toInt } from '../operations/convert.js';
import { bytesOrByte } from '../operations/iterate.js';
import { ascii, repr, str } from '../operations/print.js';
import { hasItems, requireItem } from '../operations/subscript.js';
import { pyError, typeError, valueError } from '../values/exceptions.js';
import { escape as escapeHtml } from '../values/markup.js';
import { typeName, type Value } from '../values/object.js';
import { Bytes, Markup, Tuple, textOf, Unknown } from '../values/types.js';
import { latin1Bytes } from './codec.js';
import { ljust, rjust, sliceText, textLength } from './strings.js';

type Kind = 'str' | 'Markup' | 'bytes';

interface Conversion {
  readonly flags: string;
  readonly width: number;
  readonly precision: number | undefined;
  readonly type: string;
}

/** `text % values`. */
export function percentFormat(text: string, values: Value): string {
  return new Interpolation(text, values, 'str').run();
}

/** `markup % values`, which escapes what it puts in. */
export function percentMarkup({ text }: Markup, values: Value): Markup {
  return new Markup(new Interpolation(text, values, 'Markup').run());
}

/** `bytes % values`, where `%s` takes only bytes. */
export function percentBytes({ data }: Bytes, values: Value): Bytes {
  return latin1Bytes(new Interpolation(data.toString('latin1'), values, 'bytes').run());
}

const CONVERSION = /([-+ #0]*)(\*|\d*)(?:\.(\*|\d*))?[hlL]?(.?)/suy;

class Interpolation {
  private at = 0;
  private pending: Value[];
  /** Python takes whatever has items as a mapping, a list too, and then lets it go unused. */
  private readonly isMapping: boolean;

  constructor(
    private readonly text: string,
    private readonly values: Value,
    private readonly kind: Kind,
  ) {
    this.pending = values instanceof Tuple ? values.items.toReversed() : [values];
    const isOwnType = kind === 'bytes' && values instanceof Bytes;
    this.isMapping =
      hasItems(values) && !(values instanceof Tuple) && textOf(values) === undefined && !isOwnType;
  }

  run(): string {
    const { text } = this;
    let result = '';
    for (let mark = text.indexOf('%'); mark >= 0; mark = text.indexOf('%', this.at)) {
      result += text.slice(this.at, mark);
      this.at = mark + 1;
      result += this.field();
      spend(1);
      checkSize(result.length);
    }
    if (this.pending.length > 0 && !this.isMapping) {
      throw typeError(say`not all arguments converted during string formatting`);
    }
    return result + text.slice(this.at);
  }

  private field(): string {
    if (this.text[this.at] === '%') return this.text[this.at++];
    if (this.text[this.at] === '(') this.selectByKey();
    CONVERSION.lastIndex = this.at;
    const [whole, flags, widthText, precisionText, type] = CONVERSION.exec(this.text) as RegExpExecArray;
    this.at += whole.length;
    const width = this.count(widthText);
    const precision = precisionText === undefined ? undefined : Math.max(this.count(precisionText), 0);
    if (type === '') throw valueError(say`incomplete format`);
    const conversion = { flags: width < 0 ? `${flags}-` : flags, width: Math.abs(width), precision, type };
    const text = convert(this.next(), conversion, this.kind);
    return (conversion.flags.includes('-') ? ljust : rjust)(text, conversion.width);
  }

  private selectByKey(): void {
    if (!this.isMapping) throw typeError(say`format requires a mapping`);
    const start = ++this.at;
    for (let depth = 1; depth > 0; this.at++) {
      if (this.at === this.text.length) throw valueError(say`incomplete format key`);
      if (this.text[this.at] === '(') depth++;
      if (this.text[this.at] === ')') depth--;
    }
    const key = this.text.slice(start, this.at - 1);
    this.pending = [requireItem(this.values, this.kind === 'bytes' ? latin1Bytes(key) : key)];
  }

  private count(written: string): number {
    if (written !== '*') return Number(written);
    const value = this.next();
    if (intOf(value) === undefined || this.kind === 'Markup') throw typeError(say`* wants int`);
    return toIndex(value);
  }

  private next(): Value {
    if (this.values instanceof Unknown) return this.values;
    const value = this.pending.pop();
    if (value === undefined) throw typeError(say`not enough arguments for format string`);
    return value;
  }
}

function convert(value: Value, conversion: Conversion, kind: Kind): string {
  const { type, precision, flags } = conversion;
  if (value instanceof Unknown) return Unknown.text;
  if ('sra'.includes(type) || (type === 'b' && kind === 'bytes')) {
    const text = printed(value, type, kind);
    return precision === undefined ? text : sliceText(text, 0, precision);
  }
  if (type === 'c') return oneCharacter(value, kind);
  const alternate = flags.includes('#');
  if ('diuoxX'.includes(type)) {
    const number = wholeNumber(value, type, kind);
    const digits = rjust(intDigits(number, type), precision ?? 0, '0');
    return signed(number, alternate ? radixPrefix(type) : '', digits, conversion);
  }
  if (!'eEfFgG'.includes(type)) throw valueError(say`unsupported format character ${repr(type)}`);
  const number = toFloat(numeric(value, type, kind)).value;
  return signed(number, '', floatDigits(number, type, precision, alternate), conversion);
}

function printed(value: Value, type: string, kind: Kind): string {
  if (kind === 'bytes') {
    if (type === 'r' || type === 'a') return ascii(value);
    if (value instanceof Bytes) return value.data.toString('latin1');
    throw typeError(say`%b requires a bytes-like object, not '${term(typeName(value))}'`);
  }
  if (type === 's') return kind === 'Markup' ? escapeHtml(value).text : str(value);
  const text = type === 'r' ? repr(value) : ascii(value);
  return kind === 'Markup' ? escapeHtml(text).text : text;
}

function oneCharacter(value: Value, kind: Kind): string {
  const code = intOf(value);
  if (kind === 'str' && code !== undefined) return character(code);
  if (kind === 'bytes' && code !== undefined && (code < 0 || code > 255)) {
    throw pyError('OverflowError', say`%c arg not in range(256)`);
  }
  const text = kind === 'bytes' ? bytesOrByte(value).toString('latin1') : textOf(value);
  if (kind === 'Markup' || text === undefined || textLength(text) !== 1)
    throw typeError(say`%c requires int or char`);
  return text;
}

/** MarkupSafe wraps each value in an object that has `__int__` and `__float__`, so there text is read as a number. */
function numeric(value: Value, type: string, kind: Kind): Value {
  const isText = textOf(value) !== undefined || value instanceof Bytes;
  if (isText && kind !== 'Markup')
    throw typeError(say`%${type} format: a number is required, not ${term(typeName(value))}`);
  return value;
}

function wholeNumber(value: Value, type: string, kind: Kind): number | bigint {
  if ('diu'.includes(type)) return toInt(numeric(value, type, kind));
  const number = kind === 'Markup' ? undefined : intOf(value);
  if (number === undefined)
    throw typeError(say`%${type} format: an integer is required, not ${term(typeName(value))}`);
  return number;
}

function signed(
  number: number | bigint,
  prefix: string,
  digits: string,
  { flags, width }: Conversion,
): string {
  const plus = flags.includes('+') ? '+' : flags.includes(' ') ? ' ' : '';
  const head = (isNegative(number) ? '-' : plus) + prefix;
  return (
    head + (flags.includes('0') && !flags.includes('-') ? rjust(digits, width - head.length, '0') : digits)
  );
}
