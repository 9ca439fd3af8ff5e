/**
 * Typed JSON: JSON in which a value that JSON would change is an object of one key, its tag. It is for Python callers,
 * who read JSON some fifty times as fast as YAML.
 *
 *   {"!tuple": [1, 2]}    {"!set": [1]}    {"!bytes": "BASE64"}    {"!float": "nan"}
 *   {"!dict": [[80, "http"]]}      a dict with a key that is no string, or that would look like a tag
 *   {"!ordered": [["a", 1]]}       an OrderedDict
 */
import { Fault } from '../../base/fault.js';
import { floatRepr } from '../operations/print.js';
import { Dict } from '../values/dict.js';
import type { Value } from '../values/object.js';
import { PySet } from '../values/set.js';
import { Bytes, Float, Tuple } from '../values/types.js';
import { checkDepth } from './dump.js';
import { checkReplySize, standIn } from './reply.js';

const NOT_FINITE = new Map<Value, number>([
  ['nan', Number.NaN],
  ['inf', Number.POSITIVE_INFINITY],
  ['-inf', Number.NEGATIVE_INFINITY],
]);

function tagOf(dict: Dict): string | undefined {
  const key = dict.size === 1 ? dict.firstKey() : undefined;
  return typeof key === 'string' && key[0] === '!' ? key : undefined;
}

/** A copy of `whole` that JSON can hold. Fails for a value that contains itself, or one past the size limit. */
export function withTags(whole: Value): Value {
  let count = 0;
  const tagged = (value: Value, depth: number): Value => {
    checkReplySize(++count);
    if (typeof value !== 'object' || value === null) return value;
    checkDepth(depth);
    const inner = (item: Value): Value => tagged(item, depth + 1);
    if (Array.isArray(value)) return value.map(inner);
    if (value instanceof Dict) {
      const dict = value.forReading();
      const fits = !dict.ordered && !tagOf(dict) && dict.keys().every((key) => typeof key === 'string');
      if (fits) return dict.copy(inner);
      const pairs = dict.entries().map((pair) => pair.map(inner));
      return Dict.single(dict.ordered ? '!ordered' : '!dict', pairs);
    }
    if (value instanceof Float)
      return Number.isFinite(value.value) ? value : Dict.single('!float', floatRepr(value.value));
    if (value instanceof Bytes) return Dict.single('!bytes', value.data.toString('base64'));
    if (value instanceof Tuple) return Dict.single('!tuple', value.items.map(inner));
    if (value instanceof PySet) return Dict.single('!set', [...value.iter()].map(inner));
    return inner(standIn(value));
  };
  return tagged(whole, 0);
}

/** The value that loaded typed JSON stands for. Fails with `bad_request` for a tag that is unknown or misused. */
export function withoutTags(value: Value): Value {
  if (Array.isArray(value)) return value.map(withoutTags);
  if (!(value instanceof Dict)) return value;
  const tag = tagOf(value);
  if (tag === undefined) return value.copy(withoutTags);
  const content = withoutTags(value.get(tag) as Value);
  if (Array.isArray(content)) {
    if (tag === '!tuple') return new Tuple(content);
    if (tag === '!set') return new PySet(content);
    if ((tag === '!dict' || tag === '!ordered') && content.every(isPair)) {
      const dict = Dict.from(content);
      dict.ordered = tag === '!ordered';
      return dict;
    }
  }
  if (tag === '!bytes' && typeof content === 'string') return new Bytes(Buffer.from(content, 'base64'));
  if (tag === '!float' && NOT_FINITE.has(content)) return new Float(NOT_FINITE.get(content) as number);
  throw new Fault('bad_request', 'an object whose one key starts with "!" is no tag of typed JSON');
}

function isPair(value: Value): value is [Value, Value] {
  return Array.isArray(value) && value.length === 2;
}
