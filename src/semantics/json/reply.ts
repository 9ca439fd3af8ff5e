import { isUtf8 } from 'node:buffer';
import { checkSize } from '../../base/limits.js';
import { floatRepr, str } from '../operations/print.js';
import { Dict } from '../values/dict.js';
import { JoinedDict, type Part, type Written } from '../values/joined.js';
import type { PyObject, Value } from '../values/object.js';
import { Bytes, Float, Tuple } from '../values/types.js';
import { JsonBytes } from './bytes.js';
import { CLOSE_DICT, CLOSE_LIST, COLON, COMMA, OPEN_DICT, OPEN_LIST } from './characters.js';
import { checkDepth, jsonLiteral } from './dump.js';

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
export function replyBytes(value: Value): Buffer {
  return written(value).finish();
}

/** `replyBytes` and a line break, as NDJSON has it. Lines may have pieces in common, so none must be changed. */
export function replyLine(value: Value): Uint8Array[] {
  const out = new JsonBytes(true);
  write(out, value, 0);
  out.raw('\n');
  return out.finishPieces();
}

/** `replyBytes`, as text. */
export function encodeReply(value: Value): string {
  return written(value).finishText();
}

/** The `json` of a Part. */
export function entriesJson(dict: Dict): Written {
  const out = new JsonBytes();
  writeEntries(out, dict, 1, 0);
  return out.finishKept();
}

function written(value: Value): JsonBytes {
  const out = new JsonBytes();
  write(out, value, 0);
  return out;
}

function write(out: JsonBytes, value: Value, depth: number): void {
  if (typeof value === 'string') out.quoted(value);
  else if (typeof value !== 'object' || value === null) out.raw(`${value}`);
  else if (value instanceof Dict) writeDict(out, value, depth + 1);
  else if (Array.isArray(value)) writeList(out, value, depth + 1);
  else if (!(value instanceof Float)) write(out, standIn(value), depth);
  else out.raw(Number.isFinite(value.value) ? floatRepr(value.value) : `"${value.value}"`);
}

function writeDict(out: JsonBytes, dict: Dict, depth: number): void {
  checkDepth(depth);
  out.mark(OPEN_DICT);
  const start = out.size;
  if (dict instanceof JoinedDict && dict.untouched)
    for (const part of dict.parts) writePart(out, part, depth, start);
  else writeEntries(out, dict, depth, start);
  out.mark(CLOSE_DICT);
}

/** `start` is where the first entry within these braces goes. */
function writeEntries(out: JsonBytes, dict: Dict, depth: number, start: number): void {
  const pairs = dict.pairsForReading();
  for (let at = 0; at < pairs.length; at += 2) {
    const key = pairs[at];
    if (key === undefined) continue;
    if (out.size > start) out.mark(COMMA);
    out.quoted(keyText(key));
    out.mark(COLON);
    write(out, pairs[at + 1] as Value, depth);
    checkReplySize(out.size);
  }
}

function writePart(out: JsonBytes, { entries, json }: Part, depth: number, start: number): void {
  if (!json) writeEntries(out, entries, depth, start);
  else if (entries.size > 0) {
    if (out.size > start) out.mark(COMMA);
    out.repeat(json);
    checkReplySize(out.size);
  }
}

function writeList(out: JsonBytes, list: readonly Value[], depth: number): void {
  checkDepth(depth);
  out.mark(OPEN_LIST);
  for (let i = 0; i < list.length; i++) {
    if (i > 0) out.mark(COMMA);
    write(out, list[i], depth);
    checkReplySize(out.size);
  }
  out.mark(CLOSE_LIST);
}
