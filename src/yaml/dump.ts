/** From values to the nodes that emit.ts lays out: PyYAML's representers, as Salt sets them up. */

import { spend } from '../base/limits.js';
import { say, term } from '../base/message.js';
import { checkDepth } from '../semantics/json/dump.js';
import { checkReplySize, keyText, standIn } from '../semantics/json/reply.js';
import { sorted } from '../semantics/operations/compare.js';
import { toList } from '../semantics/operations/iterate.js';
import { floatRepr, str } from '../semantics/operations/print.js';
import { hasSurrogates } from '../semantics/text/strings.js';
import { Dict } from '../semantics/values/dict.js';
import { isPyError, pyError } from '../semantics/values/exceptions.js';
import { type PyObject, typeName, type Value } from '../semantics/values/object.js';
import { Bytes, Float, itemsOf, Markup, Tuple, Unknown } from '../semantics/values/types.js';
import {
  type CollectionNode,
  emit,
  isHarmless,
  type Layout,
  type OutNode,
  type ScalarNode,
  type Style,
} from './emit.js';
import { UNPRINTABLE } from './writer.js';

export interface DumpOptions extends Layout {
  /** `default_flow_style`. With null, the default, only collections of scalars go in brackets. */
  readonly flowStyle?: boolean | null;
  /** `default_style`. */
  readonly style?: Style;
  readonly sortKeys?: boolean;
  /** As salt.serializers.yaml: it sorts OrderedDicts too, and refuses an unknown type where safe_dump writes NULL. */
  readonly stock?: boolean;
}

const LONE_SURROGATES = /\p{Surrogate}/gu;

/** `salt.utils.yaml.safe_dump`. */
export function dumpYaml(value: Value, options: DumpOptions = {}): string {
  return emit(new Representer(options).node(value, 0), options);
}

/** The tag and text of a value that PyYAML's SafeRepresenter writes as a scalar. */
export function representScalar(value: Value): [tag: string, text: string] | undefined {
  if (typeof value === 'string') return ['str', value];
  if (value === null) return ['null', 'null'];
  if (typeof value === 'boolean') return ['bool', `${value}`];
  if (typeof value !== 'object') return ['int', str(value)];
  if (value instanceof Float) return ['float', floatText(value.value)];
  if (value instanceof Bytes) return ['binary', value.data.toString('base64').replace(/.{1,76}/g, '$&\n')];
  if (value instanceof Unknown) return ['str', Unknown.text];
  const type = typeName(value);
  return type === 'datetime' || type === 'date' ? ['timestamp', str(value)] : undefined;
}

function floatText(number: number): string {
  if (Number.isNaN(number)) return '.nan';
  if (!Number.isFinite(number)) return number > 0 ? '.inf' : '-.inf';
  return floatRepr(number).replace(/^(-?\d+)e/, '$1.0e');
}

class Representer {
  private readonly seen = new Map<Value, OutNode>();
  private anchors = 0;

  constructor(private readonly options: DumpOptions) {}

  node(value: Value, depth: number): OutNode {
    if (typeof value === 'string') return this.scalarNode('str', value);
    if (typeof value !== 'object') return this.scalar(value);
    const earlier = this.seen.get(value);
    if (earlier) {
      earlier.anchor ??= `id${`${++this.anchors}`.padStart(3, '0')}`;
      return earlier;
    }
    if (value instanceof Dict) {
      const keys = value.ordered && !this.options.stock ? value.keys() : this.sort(value.keys());
      const parts: Value[] = [];
      for (const key of keys) parts.push(key, value.get(key) as Value);
      return this.collection(value, 'map', parts, depth);
    }
    const items = itemsOf(value);
    // To safe_dump a named tuple, such as a group of `groupby`, is an unknown type.
    const isNamed = value instanceof Tuple && value.constructor !== Tuple && !this.options.stock;
    if (items && !isNamed) return this.collection(value, 'seq', items, depth);
    if (typeName(value) !== 'set') return this.scalar(value);
    return this.collection(
      value,
      'set',
      this.sort(toList(value)).flatMap((key) => [key, null]),
      depth,
    );
  }

  private sort(keys: Value[]): Value[] {
    try {
      return this.options.sortKeys === false ? keys : sorted(keys);
    } catch (error) {
      if (isPyError(error, 'TypeError')) return keys;
      throw error;
    }
  }

  private collection(
    value: Value,
    tag: CollectionNode['tag'],
    items: readonly Value[],
    depth: number,
  ): OutNode {
    checkDepth(depth);
    spend(items.length);
    const node: CollectionNode = { tag, children: [], flow: false, anchor: undefined };
    if (items.length > 0 || !(value instanceof Tuple)) this.seen.set(value, node);
    for (const item of items) node.children.push(this.node(item, depth + 1));
    node.flow =
      this.options.flowStyle ?? node.children.every((child) => 'text' in child && child.style === '');
    return node;
  }

  private scalar(value: Value): ScalarNode {
    const known = representScalar(value);
    if (!known && this.options.stock)
      throw pyError('RepresenterError', say`cannot write a ${term(typeName(value))} as YAML`);
    // salt.utils.yamldumper.represent_undefined. It takes Markup too, since representers go by exact type.
    const [tag, text] = known ?? ['null', 'NULL'];
    const node = this.scalarNode(tag, text);
    if (tag === 'timestamp' || !(known || value instanceof Markup)) this.seen.set(value, node);
    return node;
  }

  private scalarNode(tag: string, text: string): ScalarNode {
    const harmless = isHarmless(text);
    if (!harmless && hasSurrogates(text) && text.search(LONE_SURROGATES) >= 0)
      throw pyError('UnicodeEncodeError', say`surrogates are not allowed in YAML`);
    return {
      tag,
      text,
      style: tag === 'binary' ? '|' : (this.options.style ?? ''),
      harmless,
      anchor: undefined,
    };
  }
}

/** A reply in block style with its key order, and with no tags or anchors, for any reader of YAML 1.1 or 1.2. */
export function dumpReply(value: Value): string {
  let size = 0;
  const node = (item: Value, depth: number): OutNode => {
    checkDepth(depth);
    checkReplySize(++size * BYTES_PER_NODE);
    if (typeof item === 'string') return replyText(item, depth);
    if (Array.isArray(item))
      return { tag: 'seq', children: item.map((each) => node(each, depth + 1)), flow: false };
    if (item instanceof Dict) {
      const children = item
        .entries()
        .flatMap(([key, each]) => [key instanceof Tuple ? keyText(key) : key, each]);
      return { tag: 'map', children: children.map((each) => node(each, depth + 1)), flow: false };
    }
    const scalar =
      typeof item !== 'object' || item === null || item instanceof Float ? representScalar(item) : undefined;
    return scalar ? { tag: scalar[0], text: scalar[1], style: '' } : node(standIn(item as PyObject), depth);
  };
  return emit(node(value, 0), { width: -1 }, checkReplySize);
}

/** Stops shared containers from filling the memory with nodes before any text is counted. */
const BYTES_PER_NODE = 16;

/** Text that some reader takes for a number, a date or a bool, although PyYAML may not. */
const AMBIGUOUS = /^(?:[-+.]*\d[\w.:+-]*|[-+.]+\w*|[yYnN]|true|false|null|yes|no|on|off)$/i;

function replyText(given: string, depth: number): ScalarNode {
  const text = given.replace(LONE_SURROGATES, '\ufffd');
  // Readers disagree about these line breaks.
  if (/[\x85\u2028\u2029]/.test(text)) return { tag: 'str', text, style: '"' };
  if (text.includes('\n')) {
    // They also disagree about a block of white space alone, and about one that starts a document with some.
    const isBlock = (depth > 0 ? /\S/ : /^\S/).test(text) && !UNPRINTABLE.test(text.replaceAll('\t', ' '));
    return { tag: 'str', text, style: isBlock ? '|' : '"', insists: true };
  }
  return { tag: 'str', text, style: AMBIGUOUS.test(text) ? "'" : '', harmless: isHarmless(text) };
}
