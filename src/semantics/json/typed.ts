/**
 * Typed JSON: JSON in which a value that JSON would change is an object of one key, its tag. It is for Python callers,
 * who read JSON some fifty times as fast as YAML.
 *
 *   {"!tuple": [1, 2]}    {"!set": [1]}    {"!bytes": "BASE64"}    {"!float": "nan"}
 *   {"!dict": [[80, "http"]]}      a dict with a key that is no string, or that would look like a tag
 *   {"!ordered": [["a", 1]]}       an OrderedDict
 *   {"!anchor": [0, [1, 2]]}       a dict or list that stands in several places, and {"!alias": 0} for the later ones
 */
import { Fault } from '../../base/fault.js';
import { limits, overLimit } from '../../base/limits.js';
import { say } from '../../base/message.js';
import { floatRepr } from '../operations/print.js';
import { Dict } from '../values/dict.js';
import { JoinedDict } from '../values/joined.js';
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

/** The dicts and lists that stand in more than one place of `whole`. */
function repeatedIn(whole: Value): Set<Value> {
  const [met, repeated] = [new Set<Value>(), new Set<Value>()];
  const waiting = [whole];
  for (let value = waiting.pop(); value !== undefined; value = waiting.pop()) {
    if (typeof value !== 'object' || value === null) continue;
    if (!met.has(value)) for (const item of partsOf(value)) waiting.push(item);
    else if (value instanceof Dict || Array.isArray(value)) repeated.add(value);
    met.add(value);
  }
  return repeated;
}

function partsOf(value: Value): readonly Value[] {
  if (!(value instanceof Dict))
    return value instanceof Tuple ? value.items : Array.isArray(value) ? value : [];
  // A lazy copy holds nothing that stands elsewhere too.
  return value.untouched && !(value instanceof JoinedDict) ? [] : value.values();
}

/**
 * A copy of `whole` that JSON can hold. Without `aliases`, what stands in two places is written twice.
 * Fails for a value that contains itself, or one past the size limit.
 */
export function withTags(whole: Value, { aliases = false } = {}): Value {
  const repeated = aliases ? repeatedIn(whole) : undefined;
  const anchors = new Map<Value, number>();
  let count = 0;
  const anchored = (value: Value, depth: number): Value => {
    if (!repeated?.has(value)) return tagged(value, depth);
    const known = anchors.get(value);
    if (known !== undefined) return Dict.single('!alias', known);
    const content = tagged(value, depth);
    anchors.set(value, anchors.size);
    return Dict.single('!anchor', [anchors.size - 1, content]);
  };
  const tagged = (value: Value, depth: number): Value => {
    checkReplySize(++count);
    if (typeof value !== 'object' || value === null) return value;
    checkDepth(depth);
    const inner = (item: Value): Value => anchored(item, depth + 1);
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

/** With how many values it has and how deep they go, were its aliases written out. */
interface Anchor {
  readonly value: Value;
  readonly size: number;
  readonly height: number;
}

/** The value that loaded typed JSON stands for. Fails with `bad_request` for a tag that is unknown or misused. */
export function withoutTags(whole: Value): Value {
  return new Reader().read(whole, 0);
}

class Reader {
  private readonly anchors = new Map<Value, Anchor>();
  /** The values so far with every alias written out, and the part of them that came from aliases. */
  private size = 0;
  private aliased = 0;
  /** The greatest depth within the anchor that is being read. */
  private deepest = 0;

  read(value: Value, depth: number): Value {
    this.size++;
    if (typeof value !== 'object' || value === null) return value;
    this.deepest = Math.max(this.deepest, depth);
    const inner = (item: Value): Value => this.read(item, depth + 1);
    if (Array.isArray(value)) return value.map(inner);
    if (!(value instanceof Dict)) return value;
    const tag = tagOf(value);
    if (tag === undefined) return value.copy(inner);
    const content = value.get(tag) as Value;
    if (tag === '!anchor' && isPair(content)) return this.anchor(content, depth);
    const anchor = tag === '!alias' ? this.anchors.get(content) : undefined;
    return anchor ? this.alias(anchor, depth) : taggedValue(tag, this.read(content, depth));
  }

  private anchor([name, content]: [Value, Value], depth: number): Value {
    const { size, deepest } = this;
    this.deepest = depth;
    const value = this.read(content, depth);
    this.anchors.set(name, { value, size: this.size - size, height: this.deepest - depth });
    this.deepest = Math.max(this.deepest, deepest);
    return value;
  }

  /** Limited as in YAML, since later steps walk each place anew. */
  private alias({ value, size, height }: Anchor, depth: number): Value {
    this.size += size;
    this.aliased += size;
    if (this.aliased > limits().aliases) throw overLimit('aliases', say`the aliases expand too far`);
    checkDepth(depth + height);
    this.deepest = Math.max(this.deepest, depth + height);
    return value;
  }
}

function taggedValue(tag: string, content: Value): Value {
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
