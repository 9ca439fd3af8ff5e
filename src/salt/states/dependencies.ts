/** The graph of requisites by which Salt 3008 orders its chunks: `DependencyGraph` in salt.utils.requisite. */

import type { Place } from '../../base/fault.js';
import { spend } from '../../base/limits.js';
import { say, term } from '../../base/message.js';
import { fnmatch } from '../../semantics/library/fnmatch.js';
import { str } from '../../semantics/operations/print.js';
import type { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import { itemsOf } from '../../semantics/values/types.js';
import { firstEntry } from '../data/traverse.js';
import { placeOf, StateFault, targetPlace } from '../files/faults.js';
import { labelOf } from './sources.js';

/** In the order in which Salt reads them from a chunk. */
const ORDERING = [
  ...['require', 'require_any', 'watch', 'watch_any', 'prereq'],
  ...['onfail', 'onfail_any', 'onfail_all', 'onchanges', 'onchanges_any'],
];

/** A chunk's run, or the trial run that a `prereq` on it asks for. */
export interface Node {
  readonly tag: string;
  chunk: Dict;
  /** The nodes that wait for this one, and those that it waits for, each with the requisites that say so. */
  readonly after: Map<Node, Links>;
  readonly before: Map<Node, Links>;
  trial?: Node;
}

export type Links = Map<string, Place | undefined>;

export const IN_A_TAG = ['state', '__id__', 'name', 'fun'];

/** Salt's name for a chunk. Chunks that share one run once. */
export function tagOf(chunk: Dict): string {
  return IN_A_TAG.map((key) => str(chunk.get(key) ?? null)).join('_|-');
}

type Index = Map<string, Set<Node>>;

export class Dependencies {
  readonly nodes = new Map<string, Node>();
  /** By what a requisite's key may be: a state module, `id` or `sls`. */
  private readonly indexes = new Map<string, Index>();

  constructor(chunks: readonly Dict[]) {
    for (const chunk of chunks) {
      const node = this.nodeFor(tagOf(chunk), chunk);
      node.chunk = chunk;
      const names = [chunk.get('name'), chunk.get('__id__')];
      this.enter(str(chunk.get('state') ?? null), names, node);
      this.enter('id', names, node);
      this.enter('sls', [chunk.get('__sls__'), ...(itemsOf(chunk.get('__sls_included_from__')) ?? [])], node);
    }
  }

  /** Links a chunk to what it names. Gives a fault for each requisite that names nothing. */
  link(chunk: Dict, disabled: readonly Value[]): StateFault[] {
    const node = this.nodeFor(tagOf(chunk), chunk);
    const faults: StateFault[] = [];
    for (const keyword of ORDERING) {
      const items = (!disabled.includes(keyword) && itemsOf(chunk.get(keyword))) || [];
      items.forEach((item, position) => {
        const [key, target] = firstEntry(item) ?? ['id', item];
        if (target === null) return;
        const [state] = str(key).split('.');
        const place = targetPlace(items, position) ?? placeOf(chunk, keyword);
        const found = typeof target === 'string' ? this.find(state, target) : undefined;
        const isTried = chunk.has('__prereq__');
        for (const other of found ?? []) {
          if (keyword === 'prereq') this.linkPrereq(node, other, place);
          else {
            if (isTried && node.trial) join(other, node.trial, keyword, place);
            join(other, node, keyword, place);
          }
        }
        if (found) return;
        const named = state === 'id' ? str(target) : say`${state}: ${str(target)}`;
        const problem =
          typeof target === 'string' ? say`which is no state of this run` : say`which is not a string`;
        const detail = say`the ${term(keyword)} of '${labelOf(chunk)}' names '${named}', ${problem}`;
        faults.push(new StateFault(detail, place, 'missing_requisite'));
      });
    }
    return faults;
  }

  /** A glob of SLS names may fit nothing. */
  private find(state: string, target: string): Iterable<Node> | undefined {
    const index: Index = this.indexes.get(state) ?? new Map();
    if (!/[*?[\]]/.test(target)) return index.get(target);
    spend(index.size);
    const found = [...index].flatMap(([name, nodes]) => (fnmatch(name, target) ? [...nodes] : []));
    return found.length > 0 || state === 'sls' ? found : undefined;
  }

  /** The target is tried after all that it waits for, then `node` runs, and then the target. */
  private linkPrereq(node: Node, target: Node, place: Place | undefined): void {
    node.chunk.set('__prerequiring__', true);
    target.chunk.set('__prereq__', true);
    if (!target.trial) {
      const trial = this.nodeFor(`${target.tag}_|-__prereq_test__`, target.chunk);
      target.trial = trial;
      for (const [other, links] of target.before) {
        for (const [keyword, at] of links) if (keyword !== 'prereq') join(other, trial, keyword, at);
      }
    }
    join(target.trial, node, 'prereq', place);
    join(node, target, 'require', place);
    if (node.trial) join(target.trial, node.trial, 'prereq', place);
  }

  private nodeFor(tag: string, chunk: Dict): Node {
    const node = this.nodes.get(tag) ?? { tag, chunk, after: new Map(), before: new Map() };
    this.nodes.set(tag, node);
    return node;
  }

  private enter(kind: string, names: readonly (Value | undefined)[], node: Node): void {
    const index: Index = this.indexes.get(kind) ?? new Map();
    this.indexes.set(kind, index);
    for (const name of names) {
      if (typeof name === 'string') index.set(name, (index.get(name) ?? new Set<Node>()).add(node));
    }
  }
}

function join(first: Node, second: Node, keyword: string, place: Place | undefined): void {
  spend(1);
  const links: Links = first.after.get(second) ?? new Map();
  first.after.set(second, links.set(keyword, place));
  second.before.set(first, links);
}
