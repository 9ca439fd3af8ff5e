import { checkSize, spend } from '../../base/limits.js';
import { say, term } from '../../base/message.js';
import { sorted } from '../operations/compare.js';
import { floatRepr, str } from '../operations/print.js';
import { Dict } from '../values/dict.js';
import { pyError, typeError, valueError } from '../values/exceptions.js';
import { typeName, type Value } from '../values/object.js';
import { Float, itemsOf, Markup, Unknown } from '../values/types.js';
import { JsonBytes } from './bytes.js';
import { CLOSE_DICT, CLOSE_LIST, OPEN_DICT, OPEN_LIST } from './characters.js';

/** The keyword arguments of `json.dumps`, with its defaults. */
export interface JsonOptions {
  readonly sortKeys?: boolean;
  readonly indent?: number | string | null;
  readonly ensureAscii?: boolean;
  readonly separators?: readonly [item: string, key: string];
  readonly allowNan?: boolean;
  readonly skipKeys?: boolean;
}

/** Python's recursion limit, which ends the walk of a value that contains itself. */
const MAX_DEPTH = 1000;

/** Call on entering a container while writing a value out. */
export function checkDepth(depth: number): void {
  if (depth > MAX_DEPTH)
    throw pyError('RecursionError', say`a value contains itself, or nests too deeply to write`);
}

/** The text of a number, a bool or None as `json.dumps` writes it, also in a key. */
export function jsonLiteral(value: Value): string | undefined {
  if (value instanceof Float) return Number.isFinite(value.value) ? floatRepr(value.value) : `${value.value}`;
  return value === null || (typeof value !== 'object' && typeof value !== 'string') ? `${value}` : undefined;
}

/** Python's `json.dumps`. Fails with a TypeError for a value or key that JSON lacks. */
export function dumpJson(value: Value, options: JsonOptions = {}): string {
  const writer = new JsonWriter(options);
  writer.write(value, 0);
  const text = writer.out.finishText();
  checkSize(text.length);
  return text;
}

const NOT_ASCII = /[\x7f-\uffff]/g;

class JsonWriter {
  readonly out = new JsonBytes();
  private readonly indent: string | undefined;
  private readonly comma: string;
  private readonly colon: string;

  constructor(private readonly options: JsonOptions) {
    const { indent, separators } = options;
    if (typeof indent === 'number') checkSize(indent);
    this.indent = typeof indent === 'number' ? ' '.repeat(Math.max(indent, 0)) : (indent ?? undefined);
    this.comma = separators?.[0] ?? (this.indent === undefined ? ', ' : ',');
    this.colon = separators?.[1] ?? ': ';
  }

  write(value: Value, depth: number): void {
    const items = itemsOf(value);
    if (typeof value === 'string') this.quote(value);
    else if (value instanceof Dict) this.dict(value, depth);
    else if (items) this.list(items, depth);
    else if (value instanceof Markup) this.quote(value.text);
    else if (value instanceof Unknown) this.quote(Unknown.text);
    else this.out.raw(this.literal(value) ?? refuse(value));
  }

  private dict(dict: Dict, depth: number): void {
    checkDepth(depth);
    let keys = this.options.sortKeys ? sorted(dict.keys()) : dict.keys();
    if (this.options.skipKeys) keys = keys.filter((key) => this.keyText(key) !== undefined);
    this.out.mark(OPEN_DICT);
    if (dict.size > 0) this.margin(depth + 1);
    for (let i = 0; i < keys.length; i++) {
      const text = this.keyText(keys[i]);
      if (text === undefined)
        throw typeError(say`keys must be str, int, float, bool or None, not ${term(typeName(keys[i]))}`);
      if (i > 0) this.separate(depth + 1);
      this.quote(text);
      this.out.raw(this.colon);
      this.write(dict.get(keys[i]) as Value, depth + 1);
    }
    if (dict.size > 0) this.margin(depth);
    this.out.mark(CLOSE_DICT);
  }

  private list(items: readonly Value[], depth: number): void {
    checkDepth(depth);
    this.out.mark(OPEN_LIST);
    if (items.length > 0) this.margin(depth + 1);
    for (let i = 0; i < items.length; i++) {
      if (i > 0) this.separate(depth + 1);
      this.write(items[i], depth + 1);
    }
    if (items.length > 0) this.margin(depth);
    this.out.mark(CLOSE_LIST);
  }

  private separate(depth: number): void {
    this.out.raw(this.comma);
    this.margin(depth);
  }

  /** Comes before each item, and so counts it. */
  private margin(depth: number): void {
    spend(1);
    checkSize(this.out.size + (this.indent?.length ?? 0) * depth);
    if (this.indent !== undefined) this.out.raw(`\n${this.indent.repeat(depth)}`);
  }

  private keyText(key: Value): string | undefined {
    if (typeof key === 'string') return key;
    if (key instanceof Markup) return key.text;
    return key instanceof Unknown ? Unknown.text : this.literal(key);
  }

  private literal(value: Value): string | undefined {
    if (this.options.allowNan === false && value instanceof Float && !Number.isFinite(value.value)) {
      throw valueError(say`Out of range float values are not JSON compliant`);
    }
    return jsonLiteral(value);
  }

  private quote(text: string): void {
    if (this.options.ensureAscii === false || text.search(NOT_ASCII) < 0) this.out.quoted(text);
    else this.out.raw(JSON.stringify(text).replace(NOT_ASCII, unicodeEscape));
  }
}

function refuse(value: Value): never {
  // Salt fails either way, and a strict Undefined can say which name was missing.
  if (typeName(value) === 'StrictUndefined') str(value);
  throw typeError(say`Object of type ${term(typeName(value))} is not JSON serializable`);
}

/** One UTF-16 unit as `\uXXXX`. */
export function unicodeEscape(unit: string): string {
  return `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** JSON that can stand inside HTML, as the filter `tojson` writes it. */
export function htmlSafe(json: string): string {
  return json.replace(/[<>&']/g, unicodeEscape);
}
