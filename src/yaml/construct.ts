/** From nodes to values, as SaltYamlSafeLoader builds them. */

import { spend } from '../base/limits.js';
import type { Extent } from '../base/lines.js';
import { say } from '../base/message.js';
import { str } from '../semantics/operations/print.js';
import { Dict } from '../semantics/values/dict.js';
import { isPyError, valueError } from '../semantics/values/exceptions.js';
import type { Value } from '../semantics/values/object.js';
import { PySet } from '../semantics/values/set.js';
import { Bytes, Tuple } from '../semantics/values/types.js';
import type { Node } from './compose.js';
import { unsupportedYaml, yamlFault } from './fault.js';
import { readBool, readFloat, readInt, withoutOctal } from './resolve.js';

/** Is told where each part of a document was written. Offsets are UTF-16 units of the text. */
export interface Observer {
  /**
   * After an entry or item is stored. A list's key is the index, and has the item's extent. What is merged or an alias
   * has the extents where it was written.
   */
  entry(container: Dict | Value[], key: Value, keyExtent: Extent, valueExtent: Extent): void;
  /** `start` and `end` leave out any quotes. `plain` means that it has neither quotes nor a tag. */
  scalar(value: Value, start: number, end: number, plain: boolean, isKey: boolean): void;
  /** The key to store in place of one that was read. */
  rename?(key: Value, dict: Dict): Value;
}

export interface LoadOptions {
  /** Mappings are OrderedDicts, as Salt's yaml renderer loads them. */
  readonly ordered?: boolean;
  /** PyYAML's own rules in place of Salt's: `010` is octal, and a repeated key replaces the first. */
  readonly stock?: boolean;
  /** As Salt 3008, which adds the `=` that a `!!binary` lacks. */
  readonly padsBinary?: boolean;
  readonly observer?: Observer;
}

const SCALARS = new Map<string, (text: string) => Value>([
  ['str', (text) => text],
  ['null', () => null],
  ['bool', readBool],
  ['int', readInt],
  ['float', readFloat],
  ['binary', readBinary],
  ['timestamp', (text) => text],
  ['python/unicode', (text) => text],
]);

/** The value of a scalar with a standard tag, by Salt's rules. */
export function scalarValue(tag: string, text: string, offset: number, stock = false): Value {
  const read = SCALARS.get(tag);
  if (tag === 'merge' || tag === 'value')
    throw yamlFault(say`a lone '=' or '<<' is not a value: quote it`, offset);
  if (!read || (stock && tag === 'python/unicode')) throw badTag(offset);
  if (stock && tag === 'timestamp') throw unsupportedYaml(say`a date read by a serializer`, offset);
  try {
    return read(tag === 'int' && !stock ? withoutOctal(text) : text);
  } catch (error) {
    throw isPyError(error)
      ? yamlFault(say`this value reads as !!${tag} but is not a valid one: quote it`, offset)
      : error;
  }
}

/** Python's `base64.decodebytes` skips foreign characters, and stops at the first complete padding. */
function readBinary(text: string): Bytes {
  let digits = '';
  let pads = 0;
  if (/\P{ASCII}/u.test(text)) throw valueError(say`not base64`);
  for (const char of text.replace(/[^A-Za-z\d+/=]/g, '')) {
    if (char !== '=') digits += char;
    pads = char === '=' && digits.length % 4 >= 2 ? pads + 1 : 0;
    if ((digits.length % 4) + pads === 4) return new Bytes(Buffer.from(digits, 'base64'));
  }
  if (digits.length % 4 !== 0) throw valueError(say`not base64`);
  return new Bytes(Buffer.from(digits, 'base64'));
}

export function badTag(offset: number): Error {
  return yamlFault(
    say`this value's tag is unknown or does not fit it: quote a value that starts with '!'`,
    offset,
  );
}

/** The document's value. Changes the nodes, so a graph is constructed once. Fails with `yaml` for a bad tag, key or merge. */
export function construct(root: Node, options: LoadOptions): Value {
  return new Constructor(options).value(root, false);
}

class Constructor {
  constructor(private readonly options: LoadOptions) {}

  value(node: Node, isKey: boolean): Value {
    if (node.value !== undefined) return node.value;
    if (node.kind === 'scalar') {
      const { stock, padsBinary } = this.options;
      const padding = padsBinary && node.tag === 'binary' ? '='.repeat(-node.text.length & 3) : '';
      node.value = scalarValue(node.tag, node.text + padding, node.mark, stock);
      this.options.observer?.scalar(node.value, node.start, node.end, node.plain, isKey);
    } else node.value = node.kind === 'map' ? this.fromMapping(node) : this.fromSequence(node);
    return node.value;
  }

  private fromMapping(node: Node): Value {
    if (node.tag === 'map' || (node.tag === 'omap' && !this.options.stock)) return this.dict(node);
    if (node.tag === 'set') return new PySet(this.dict(node).keys());
    const hasValueKey = node.children.some((child, i) => i % 2 === 0 && child.tag === 'value');
    if (node.tag === 'python/unicode' || (hasValueKey && SCALARS.has(node.tag))) {
      throw unsupportedYaml(say`a scalar's tag on a mapping`, node.start);
    }
    throw badTag(node.mark);
  }

  private fromSequence(node: Node): Value[] {
    const pairs = node.tag === 'pairs' || (node.tag === 'omap' && !this.options.ordered);
    if (node.tag === 'python/unicode') throw unsupportedYaml(say`a scalar's tag on a list`, node.start);
    if (node.tag !== 'seq' && !pairs) throw badTag(node.mark);
    const list: Value[] = [];
    for (const child of node.children) {
      if (pairs && (child.kind !== 'map' || child.children.length !== 2)) throw badTag(child.start);
      list.push(
        pairs ? new Tuple(child.children.map((part) => this.value(part, false))) : this.value(child, false),
      );
      this.options.observer?.entry(list, list.length - 1, child, child);
    }
    return list;
  }

  private dict(node: Node): Dict {
    const { ordered = false, stock, observer } = this.options;
    const dict = new Dict();
    dict.ordered = ordered;
    const entries = this.flatten(node);
    for (let i = 0; i < entries.length; i += 2) {
      const { kind, start } = entries[i];
      const read = this.value(entries[i], true);
      const key = observer?.rename ? observer.rename(read, dict) : read;
      if (kind !== 'scalar') {
        throw yamlFault(
          say`a list or mapping cannot be a key: is this a '{{ }}' that Jinja did not render?`,
          start,
        );
      }
      if (!stock && dict.has(key)) {
        const fault = yamlFault(say`found conflicting ID '${str(key)}': the key is there twice`, start);
        throw Object.assign(fault, { end: entries[i].end });
      }
      dict.set(key, this.value(entries[i + 1], false));
      observer?.entry(dict, key, entries[i], entries[i + 1]);
    }
    return dict;
  }

  /**
   * Replaces a mapping's `<<` entries with what they name. SaltYamlSafeLoader.flatten_mapping drops the
   * merged keys that are spelled like one of the mapping's own, so two merges that share a key conflict.
   */
  private flatten(node: Node): Node[] {
    const { children } = node;
    if (!children.some((child) => child.tag === 'merge' || child.tag === 'value')) return children;
    const own: Node[] = [];
    const merged: Node[][] = [];
    for (let i = 0; i < children.length; i += 2) {
      const [key, value] = [children[i], children[i + 1]];
      if (key.tag === 'value') key.tag = 'str';
      if (key.tag !== 'merge') own.push(key, value);
      else {
        for (const source of value.kind === 'seq' ? value.children.toReversed() : [value]) {
          if (source.kind !== 'map')
            throw yamlFault(say`'<<' needs a mapping or a list of mappings`, key.start);
          merged.push(this.flatten(source));
        }
      }
    }
    const taken = new Set(this.options.stock ? [] : own.filter((_, i) => i % 2 === 0).map((key) => key.text));
    const inherited = merged.flat();
    spend(inherited.length);
    node.children = inherited.filter((_, i) => !taken.has(inherited[i - (i % 2)].text)).concat(own);
    return node.children;
  }
}
