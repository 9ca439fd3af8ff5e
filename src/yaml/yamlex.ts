/** From nodes to values, as the Loader of `salt.serializers.yamlex` builds them. */

import { spend } from '../base/limits.js';
import { say } from '../base/message.js';
import { toInt } from '../semantics/operations/convert.js';
import { Dict } from '../semantics/values/dict.js';
import { attempt } from '../semantics/values/exceptions.js';
import type { Value } from '../semantics/values/object.js';
import { aggregate, asAggregate } from './aggregate.js';
import type { Node } from './compose.js';
import { badTag, type Observer, scalarValue } from './construct.js';
import { unsupportedYaml, yamlFault } from './fault.js';
import { resolveTag, withoutOctal } from './resolve.js';

/** The document's value. Changes the nodes, so a graph is constructed once. Fails with `yaml` or `unsupported`. */
export function constructYamlex(root: Node, observer?: Observer): Value {
  return new Constructor(observer).document(root);
}

/** The node as it would be without its tag. Quotes no longer count, so `!aggregate "1"` holds a number. */
function untagged(node: Node): Node {
  const tag = node.kind === 'scalar' ? resolveTag(node.text) : node.kind;
  return { ...node, tag, mark: node.start, value: undefined };
}

class Constructor {
  /**
   * PyYAML fills a list only after the mapping around it is done, unless it is inside a tagged node. So a plain
   * list under a repeated key is copied while it is empty, and stays so (test/yaml/yamlex.test.ts).
   */
  private readonly unfilled: (() => void)[] = [];

  constructor(private readonly observer: Observer | undefined) {}

  document(root: Node): Value {
    const value = this.value(root, false);
    for (const fill of this.unfilled) fill();
    return value;
  }

  private value(node: Node, deep: boolean, isKey = false): Value {
    if (node.value === undefined) node.value = this.build(node, deep, isKey);
    return node.value;
  }

  private build(node: Node, deep: boolean, isKey: boolean): Value {
    if (node.tag === '!reset') return this.build(untagged(node), true, isKey);
    if (node.tag === '!aggregate') return asAggregate(this.build(untagged(node), true, isKey) ?? []);
    if (node.kind === 'scalar') return this.scalar(node, isKey);
    if (node.tag === 'seq' && node.kind === 'seq') return this.list(node, deep);
    const isTagged = node.mark !== node.start;
    if (node.kind === 'map' && (node.tag === 'omap' || !isTagged)) return this.dict(node, deep);
    if (['map', 'set', 'pairs'].includes(node.tag))
      throw unsupportedYaml(say`!!${node.tag} under yamlex`, node.mark);
    throw badTag(node.mark);
  }

  private scalar({ tag, text, mark, start, end, plain }: Node, isKey: boolean): Value {
    if (tag === 'timestamp') throw unsupportedYaml(say`a date without quotes under yamlex`, mark);
    const value =
      tag === 'int'
        ? attempt(() => toInt(withoutOctal(text)), 'ValueError')
        : scalarValue(tag, text, mark, true);
    if (value === undefined) throw yamlFault(say`yamlex reads only decimal integers: quote this value`, mark);
    this.observer?.scalar(value, start, end, plain, isKey);
    return value;
  }

  private list(node: Node, deep: boolean): Value[] {
    const list: Value[] = [];
    const fill = (): void => {
      for (const child of node.children) {
        list.push(this.value(child, deep));
        this.observer?.entry(list, list.length - 1, child, child);
      }
    };
    if (deep) fill();
    else this.unfilled.push(fill);
    return list;
  }

  private dict(node: Node, deep: boolean): Dict {
    const dict = new Dict();
    dict.ordered = true;
    const entries = flatten(node);
    for (let i = 0; i < entries.length; i += 2) {
      const [keyNode, valueNode] = [entries[i], entries[i + 1]];
      if (keyNode.kind !== 'scalar') throw yamlFault(say`a list or mapping cannot be a key`, keyNode.start);
      if (keyNode.tag === '!aggregate') {
        valueNode.tag = keyNode.tag;
        keyNode.tag = resolveTag(keyNode.text);
      }
      const read = this.value(keyNode, deep, true);
      const key = this.observer?.rename ? this.observer.rename(read, dict) : read;
      const value = this.value(valueNode, deep);
      const older = keyNode.tag === '!reset' ? undefined : dict.get(key);
      dict.set(key, older === undefined ? value : aggregate(older, value));
      this.observer?.entry(dict, key, keyNode, valueNode);
    }
    return dict;
  }
}

/** PyYAML's `flatten_mapping`: what `<<` names comes first, so the mapping's own keys repeat it. */
function flatten(node: Node): Node[] {
  const own: Node[] = [];
  const merged: Node[][] = [];
  for (let i = 0; i < node.children.length; i += 2) {
    const [key, value] = [node.children[i], node.children[i + 1]];
    if (key.tag === 'value') key.tag = 'str';
    if (key.tag !== 'merge') own.push(key, value);
    else {
      for (const source of value.kind === 'seq' ? value.children.toReversed() : [value]) {
        if (source.kind !== 'map')
          throw yamlFault(say`'<<' needs a mapping or a list of mappings`, key.start);
        merged.push(flatten(source));
      }
    }
  }
  node.children = [...merged, own].flat();
  spend(node.children.length);
  return node.children;
}
