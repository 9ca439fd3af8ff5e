/** Chunks in the order of their requisites, as `order_chunks` gives them since Salt 3008. */
import { say, series } from '../../base/message.js';
import { fnmatch } from '../../semantics/library/fnmatch.js';
import { str } from '../../semantics/operations/print.js';
import { compareText } from '../../semantics/text/strings.js';
import type { Dict } from '../../semantics/values/dict.js';
import { Float, itemsOf, numberOf } from '../../semantics/values/types.js';
import type { RenderContext } from '../context/render-context.js';
import { StateFault } from '../files/faults.js';
import { knownStates } from '../functions/known.js';
import { capOf, namedOrder, type Ordered, settleOrder, sortLabel } from './chunks.js';
import { Dependencies, type Node } from './dependencies.js';
import { disabledRequisites } from './requisites.js';
import { labelOf } from './sources.js';

/** A chunk takes on the `order` of one that waits for it, unless a later requisite of this list came first. */
const PRECEDENCE = [
  ...['onfail', 'onfail_any', 'onfail_all', 'require', 'require_any'],
  ...['onchanges', 'onchanges_any', 'watch', 'watch_any', 'prereq'],
];

interface Ready {
  readonly node: Node;
  readonly soonest: number;
  readonly order: number;
  readonly label: string;
}

export function orderByGraph(context: RenderContext, compiled: readonly Dict[]): Ordered {
  const patterns = itemsOf(context.grains.get('state_runs_disabled'))?.map(str) ?? [];
  const enabled = compiled.filter(
    (chunk) => !patterns.some((pattern) => fnmatch(functionOf(chunk), pattern)),
  );
  const graph = new Dependencies(enabled);
  const disabled = disabledRequisites(context.opts);
  const refusals = enabled.flatMap((chunk) => {
    requireInsteadOfWatch(context, chunk);
    return graph.link(chunk, disabled);
  });
  const nodes = [...graph.nodes.values()];
  const sorted = sortNodes(nodes, capOf(enabled));
  const stuck = new Set(nodes);
  for (const node of sorted) stuck.delete(node);
  if (stuck.size > 0) refusals.push(cycleIn(stuck));
  const listed = [...sorted, ...stuck].map(({ chunk }) => chunk);
  return { listed, chunks: [...new Set(listed.toReversed())].reverse(), refusals };
}

function functionOf(chunk: Dict): string {
  return `${str(chunk.get('state') ?? null)}.${str(chunk.get('fun') ?? null)}`;
}

/** `_reconcile_watch_req`: a module without `mod_watch` cannot react. Chunks share their lists, so these are new. */
function requireInsteadOfWatch(context: RenderContext, chunk: Dict): void {
  for (const ending of ['', '_any']) {
    const [watch, require] = [`watch${ending}`, `require${ending}`];
    const watched = itemsOf(chunk.get(watch));
    if (!watched || context.memo(knownStates).has(`${str(chunk.get('state') ?? null)}.mod_watch`)) continue;
    const required = itemsOf(chunk.get(require));
    if (required) chunk.adopt(chunk, require, [...required, ...watched]);
    else chunk.adopt(chunk, require, watched as [], watch);
    chunk.delete(watch);
  }
}

/** Always takes the first of the nodes that wait for nothing more. Those in or behind a cycle are left out. */
function sortNodes(nodes: readonly Node[], cap: number): Node[] {
  const waiting = new Map(nodes.map((node) => [node, node.before.size]));
  // The next to run is at the end.
  const ready = nodes.flatMap((node) => (node.before.size === 0 ? [rank(node, cap)] : [])).sort(laterFirst);
  const sorted: Node[] = [];
  for (let next = ready.pop(); next; next = ready.pop()) {
    sorted.push(next.node);
    for (const node of next.node.after.keys()) {
      const left = (waiting.get(node) ?? 0) - 1;
      waiting.set(node, left);
      if (left > 0) continue;
      const entry = rank(node, cap);
      ready.splice(ready.findLastIndex((other) => laterFirst(other, entry) < 0) + 1, 0, entry);
    }
  }
  return sorted;
}

function laterFirst(a: Ready, b: Ready): number {
  return (
    b.soonest - a.soonest ||
    b.order - a.order ||
    compareText(b.label, a.label) ||
    compareText(b.node.tag, a.node.tag)
  );
}

/** `_get_chunk_order`. It looks only at the chunks that wait for this one directly. */
function rank(node: Node, cap: number): Ready {
  const { chunk } = node;
  if (!chunk.has('order')) chunk.set('order', cap);
  const order = settleOrder(chunk, cap);
  let soonest = order;
  let weight = 0;
  for (const [{ chunk: later }, links] of node.after) {
    for (const keyword of links.keys()) {
      if (PRECEDENCE.indexOf(keyword) < weight) continue;
      weight = PRECEDENCE.indexOf(keyword);
      const given = later.get('order') ?? (later.has('order') ? null : new Float(Infinity));
      soonest = Math.min(soonest, Number(numberOf(given) ?? namedOrder(given, cap)));
    }
  }
  return { node, soonest, order, label: sortLabel(chunk) };
}

/** Each stuck node waits for another, so going back from any of them leads into a ring. */
function cycleIn(stuck: ReadonlySet<Node>): StateFault {
  const path = new Set<Node>();
  let [node] = stuck;
  while (!path.has(node)) {
    path.add(node);
    node = [...node.before.keys()].find((other) => stuck.has(other)) as Node;
  }
  const ring = [...[...path].slice([...path].indexOf(node)), node];
  const [place] = node.before.get(ring[1])?.values() ?? [];
  const names = series(
    ring.map(({ chunk }) => say`'${labelOf(chunk)}'`),
    ' -> ',
  );
  return new StateFault(say`these states wait for one another: ${names}`, place, 'requisite_cycle');
}
