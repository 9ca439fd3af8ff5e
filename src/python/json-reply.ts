import { isUtf8 } from 'node:buffer';
import { Dict } from './dict.js';
import { checkDepth, jsonLiteral, quoteJson } from './json-dump.js';
import { checkSize } from './limits.js';
import type { PyObject, Value } from './object.js';
import { floatRepr, str } from './print.js';
import { Bytes, Float, Tuple } from './values.js';

/** A reply holds the output more than once: as text, as data and in its explanations. */
const OUTPUTS_PER_REPLY = 4;

/** Call while a reply grows, since shared containers can make it far larger than the value. */
export function checkReplySize(size: number): void {
  checkSize(size / OUTPUTS_PER_REPLY);
}

/** What a reply shows for an object that is neither a dict nor a float: a list of its items, or text. */
export function standIn(object: PyObject): string | Value[] {
  if (object instanceof Tuple) return [...object.items];
  if (object instanceof Bytes && isUtf8(object.data)) return object.data.toString();
  return object.typeName === 'set' && object.iter ? [...object.iter()] : str(object);
}

/** The text of a dict's key in JSON, which has only strings for keys. */
export function keyText(key: Value): string {
  if (typeof key === 'string') return key;
  return jsonLiteral(key) ?? (key instanceof Bytes ? (standIn(key) as string) : str(key));
}

/**
 * Compact, valid JSON for any value. `1.0` stays a float; NaN and the infinities become strings.
 * Fails only for a strict Undefined, a value that contains itself, or one past the size limit.
 */
export function encodeReply(value: Value): string {
  return encode(value, 0);
}

function encode(value: Value, depth: number): string {
  if (typeof value === 'string') return quoteJson(value);
  if (typeof value !== 'object' || value === null) return `${value}`;
  if (value instanceof Dict) return encodeDict(value, depth + 1);
  if (Array.isArray(value)) return encodeList(value, depth + 1);
  if (!(value instanceof Float)) return encode(standIn(value), depth);
  return Number.isFinite(value.value) ? floatRepr(value.value) : `"${value.value}"`;
}

function encodeDict(dict: Dict, depth: number): string {
  if (dict.size === 0) return '{}';
  checkDepth(depth);
  let text = '';
  let before = '{';
  dict.each((value, key) => {
    text += `${before}${quoteJson(keyText(key))}:${encode(value, depth)}`;
    before = ',';
    checkReplySize(text.length);
  });
  return `${text}}`;
}

function encodeList(list: readonly Value[], depth: number): string {
  checkDepth(depth);
  let text = '[';
  for (let i = 0; i < list.length; i++) {
    text += i === 0 ? encode(list[i], depth) : `,${encode(list[i], depth)}`;
    checkReplySize(text.length);
  }
  return `${text}]`;
}
