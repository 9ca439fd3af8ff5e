import { sorted } from './compare.js';
import { Dict } from './dict.js';
import { pyError, typeError, valueError } from './fault.js';
import { checkSize, spend } from './limits.js';
import { typeName, type Value } from './object.js';
import { floatRepr, str } from './print.js';
import { Float, itemsOf, Markup, Unknown } from './values.js';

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
    throw pyError('RecursionError', 'a value contains itself, or nests too deeply to write');
}

/** Most strings are keys and names, for which a call out of JavaScript costs more than a look at each character. */
const SHORT_TEXT = 64;

function needsEscape(text: string): boolean {
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    if (code < 0x20 || code === 0x22 || code === 0x5c || code >= 0xd800) return true;
  }
  return false;
}

/** A JSON string. Lone surrogates are escaped, so the text can be encoded. */
function quoteJson(text: string): string {
  return text.length > SHORT_TEXT || needsEscape(text) ? JSON.stringify(text) : `"${text}"`;
}

/** The text of a number, a bool or None as `json.dumps` writes it, also in a key. */
export function jsonLiteral(value: Value): string | undefined {
  if (value instanceof Float) return Number.isFinite(value.value) ? floatRepr(value.value) : `${value.value}`;
  return value === null || (typeof value !== 'object' && typeof value !== 'string') ? `${value}` : undefined;
}

/** Python's `json.dumps`. Fails with a TypeError for a value or key that JSON lacks. */
export function dumpJson(value: Value, options: JsonOptions = {}): string {
  return new JsonWriter(options).write(value, 0);
}

class JsonWriter {
  private readonly indent: string | undefined;
  private readonly comma: string;
  private readonly colon: string;

  constructor(private readonly options: JsonOptions) {
    const { indent, separators } = options;
    if (typeof indent === 'number') checkSize(indent);
    this.indent = typeof indent === 'number' ? ' '.repeat(Math.max(indent, 0)) : (indent ?? undefined);
    [this.comma, this.colon] = separators ?? [this.indent === undefined ? ', ' : ',', ': '];
  }

  write(value: Value, depth: number): string {
    if (typeof value === 'string') return this.quote(value);
    checkDepth(depth);
    if (value instanceof Dict) return this.dict(value, depth);
    const items = itemsOf(value);
    if (items) return this.join('[', items, (item) => this.write(item, depth + 1), ']', depth);
    if (value instanceof Markup) return this.quote(value.text);
    if (value instanceof Unknown) return this.quote(Unknown.text);
    const literal = this.literal(value);
    if (literal !== undefined) return literal;

    // Salt fails either way, and a strict Undefined can say which name was missing.
    if (typeName(value) === 'StrictUndefined') str(value);
    throw typeError(`Object of type ${typeName(value)} is not JSON serializable`);
  }

  private dict(dict: Dict, depth: number): string {
    let keys = this.options.sortKeys ? sorted(dict.keys()) : dict.keys();
    if (this.options.skipKeys) keys = keys.filter((key) => this.keyText(key) !== undefined);
    const entry = (key: Value): string => {
      const text = this.keyText(key);
      if (text === undefined)
        throw typeError(`keys must be str, int, float, bool or None, not ${typeName(key)}`);
      return this.quote(text) + this.colon + this.write(dict.get(key) as Value, depth + 1);
    };
    if (keys.length === 0 && dict.size > 0) return `{${this.margin(depth + 1)}${this.margin(depth)}}`;
    return this.join('{', keys, entry, '}', depth);
  }

  private join(
    open: string,
    items: readonly Value[],
    write: (item: Value) => string,
    close: string,
    depth: number,
  ): string {
    if (items.length === 0) return open + close;
    spend(items.length);
    const margin = this.margin(depth + 1);
    let text = open;
    let separator = margin;
    for (const item of items) {
      text += separator + write(item);
      separator = this.comma + margin;
      checkSize(text.length);
    }
    return text + this.margin(depth) + close;
  }

  private margin(depth: number): string {
    if (this.indent === undefined) return '';
    checkSize(this.indent.length * depth);
    return `\n${this.indent.repeat(depth)}`;
  }

  private keyText(key: Value): string | undefined {
    if (typeof key === 'string') return key;
    if (key instanceof Markup) return key.text;
    return key instanceof Unknown ? Unknown.text : this.literal(key);
  }

  private literal(value: Value): string | undefined {
    if (this.options.allowNan === false && value instanceof Float && !Number.isFinite(value.value)) {
      throw valueError('Out of range float values are not JSON compliant');
    }
    return jsonLiteral(value);
  }

  private quote(text: string): string {
    const quoted = quoteJson(text);
    return this.options.ensureAscii === false ? quoted : quoted.replace(/[\x7f-\uffff]/g, unicodeEscape);
  }
}

/** One UTF-16 unit as `\uXXXX`. */
export function unicodeEscape(unit: string): string {
  return `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
}
