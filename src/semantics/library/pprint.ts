/** Python's pprint: a value's repr with sorted dicts, broken over lines where it is too wide. */

import { checkSize, spend } from '../../base/limits.js';
import { checkDepth } from '../json/dump.js';
import { less } from '../operations/compare.js';
import { joined, repr } from '../operations/print.js';
import { splitlines, textLength, WHITESPACE } from '../text/strings.js';
import { Dict } from '../values/dict.js';
import { isPyError } from '../values/exceptions.js';
import { typeName, type Value } from '../values/object.js';
import { PySet } from '../values/set.js';
import { Bytes, Markup, Tuple } from '../values/types.js';

export interface PprintOptions {
  readonly indent?: number;
  readonly width?: number;
  readonly sortDicts?: boolean;
}

/** Where a value is printed: its first column, and the characters that must fit after it. */
interface Slot {
  readonly column: number;
  readonly reserve: number;
  readonly depth: number;
}

const WORDS = new RegExp(`[^${WHITESPACE}]+[${WHITESPACE}]*|[${WHITESPACE}]+`, 'g');

/** `pprint.pformat`. */
export function pformat(
  value: Value,
  { indent = 1, width = 80, sortDicts = true }: PprintOptions = {},
): string {
  return new Printer(indent, width, sortDicts).format(value, { column: 0, reserve: 0, depth: 0 });
}

/** pprint's `_safe_key`: what cannot be compared goes by the name of its class. */
function precedes(a: Value, b: Value): boolean {
  try {
    return less('<', a, b);
  } catch (error) {
    if (isPyError(error, 'TypeError')) return className(a) < className(b);
    throw error;
  }
}

function className(value: Value): string {
  return value instanceof Markup ? 'markupsafe.Markup' : typeName(value);
}

function inOrder(items: Value[]): Value[] {
  return items.sort((a, b) => (precedes(a, b) ? -1 : 1));
}

function isPlainTuple(value: Value): value is Tuple {
  return value instanceof Tuple && value.constructor === Tuple;
}

function tupleEnd({ items }: Tuple): string {
  return items.length === 1 ? ',)' : ')';
}

function stack(lines: readonly string[], separator: string, column: number): string {
  checkSize(lines.reduce((size, line) => size + line.length + column, 0));
  return lines.join(`${separator}\n${' '.repeat(column)}`);
}

class Printer {
  constructor(
    private readonly indent: number,
    private readonly width: number,
    private readonly sortDicts: boolean,
  ) {
    checkSize(indent);
  }

  format(value: Value, slot: Slot): string {
    const line = this.oneLine(value, slot.depth);
    if (textLength(line) <= this.width - slot.column - slot.reserve) return line;
    if (typeof value === 'string' && value !== '') return this.pieces(value, slot);
    if (value instanceof Bytes && value.data.length > 4) return this.pieces(value, slot);
    if (Array.isArray(value)) return this.items('[', value, ']', slot);
    if (isPlainTuple(value)) return this.items('(', value.items, tupleEnd(value), slot);
    if (value instanceof PySet && value.size > 0) return this.items('{', inOrder(value.items()), '}', slot);
    if (!(value instanceof Dict)) return line;
    if (!value.ordered) return this.dict(value, slot);
    if (value.size === 0) return line;
    const open = 'OrderedDict(';
    const pairs = value.entries().map((entry) => new Tuple(entry));
    const inner = { column: slot.column + open.length, reserve: slot.reserve + 1, depth: slot.depth + 1 };
    return `${open}${this.format(pairs, inner)})`;
  }

  private keys(dict: Dict): Value[] {
    return this.sortDicts ? inOrder(dict.keys()) : dict.keys();
  }

  private oneLine(value: Value, depth: number): string {
    checkDepth(depth);
    const inner = (item: Value): string => this.oneLine(item, depth + 1);
    if (Array.isArray(value)) return `[${joined(value, inner)}]`;
    if (isPlainTuple(value)) return `(${joined(value.items, inner)}${tupleEnd(value)}`;
    if (!(value instanceof Dict) || value.ordered) return repr(value);
    return `{${joined(this.keys(value), (key) => `${inner(key)}: ${inner(value.get(key) as Value)}`)}}`;
  }

  private dict(dict: Dict, slot: Slot): string {
    const label = (key: Value): string => `${this.oneLine(key, slot.depth)}: `;
    const keys = this.keys(dict);
    return this.items(
      '{',
      keys.map((key) => dict.get(key) as Value),
      '}',
      slot,
      keys.map(label),
    );
  }

  private items(
    open: string,
    items: readonly Value[],
    close: string,
    slot: Slot,
    labels: string[] = [],
  ): string {
    const column = slot.column + this.indent;
    const lines = items.map((item, i) => {
      const label = labels[i] ?? '';
      const reserve = i === items.length - 1 ? slot.reserve + close.length : 1;
      return (
        label + this.format(item, { column: column + textLength(label), reserve, depth: slot.depth + 1 })
      );
    });
    return open.padEnd(this.indent) + stack(lines, ',', column) + close;
  }

  /** Adjacent literals, which stand in parentheses when they are the whole value. */
  private pieces(value: string | Bytes, { column, reserve, depth }: Slot): string {
    const bracket = depth === 0 ? 1 : 0;
    const room = this.width - column - bracket;
    const chunks =
      typeof value === 'string'
        ? textChunks(value, room, reserve + bracket)
        : byteChunks(value.data, room, reserve + bracket);
    const text = stack(chunks, '', column + bracket);
    return depth === 0 && (chunks.length > 1 || value instanceof Bytes) ? `(${text})` : text;
  }
}

function textChunks(text: string, room: number, reserve: number): string[] {
  const lines = splitlines(text, true);
  return lines.flatMap((line, i) => {
    const lastRoom = i === lines.length - 1 ? room - reserve : room;
    if (textLength(repr(line)) <= lastRoom) return [repr(line)];
    return fill(line.match(WORDS) ?? [], repr, room, lastRoom);
  });
}

function byteChunks(data: Buffer, room: number, reserve: number): string[] {
  const quads = data.toString('latin1').match(/.{1,4}/gs) ?? [];
  const literal = (chunk: string): string => repr(new Bytes(Buffer.from(chunk, 'latin1')));
  // pprint's _wrap_bytes_repr reserves nothing when the length is a multiple of four.
  return fill(quads, literal, room, data.length % 4 === 0 ? room : room - reserve);
}

/** Joins neighbouring parts for as long as their literal fits. */
function fill(
  parts: readonly string[],
  literal: (chunk: string) => string,
  room: number,
  lastRoom: number,
): string[] {
  const chunks: string[] = [];
  let chunk = '';
  for (const [i, part] of parts.entries()) {
    spend(1);
    if (chunk !== '' && textLength(literal(chunk + part)) > (i === parts.length - 1 ? lastRoom : room)) {
      chunks.push(literal(chunk));
      chunk = '';
    }
    chunk += part;
  }
  return [...chunks, literal(chunk)];
}
