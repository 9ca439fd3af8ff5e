/** The order in which a minion runs its chunks, if none fails. Before 3008 that is not the order of `show_lowstate`. */
import { spend } from '../../base/limits.js';
import type { Dict } from '../../semantics/values/dict.js';
import type { RenderContext } from '../context/render-context.js';
import { disabledRequisites } from '../states/requisites.js';
import { type Requisite, Resolver } from './check/requisites.js';

/** As `call_chunk` goes through them. */
const FOLLOWED = [
  ...['require', 'require_any', 'watch', 'watch_any', 'prereq'],
  ...['onfail', 'onfail_any', 'onchanges', 'onchanges_any', 'prerequired'],
];

export function runningOrder(context: RenderContext, chunks: readonly Dict[]): readonly Dict[] {
  if (context.release.ordersByRequisites) return chunks;
  const positions = new Map(chunks.map((chunk, index) => [chunk, index]));
  const byPosition = (a: Dict, b: Dict): number => (positions.get(a) ?? 0) - (positions.get(b) ?? 0);
  const own = new Map(chunks.map((chunk): [Dict, Requisite[]] => [chunk, []]));
  const all = new Resolver(chunks, context.journal.unknown).requisites(disabledRequisites(context.opts));
  for (const keyword of FOLLOWED) {
    for (const requisite of all) if (requisite.keyword === keyword) own.get(requisite.chunk)?.push(requisite);
  }
  const [started, tried, order] = [new Set<Dict>(), new Set<Dict>(), [] as Dict[]];

  /** The target of a `prereq` is only tried, but what it waits for runs. */
  function visit(chunk: Dict, isTrial: boolean): void {
    const seen = isTrial ? tried : started;
    if (seen.has(chunk)) return;
    seen.add(chunk);
    for (const { keyword, found } of own.get(chunk) ?? []) {
      if (isTrial && keyword === 'prerequired') continue;
      spend(found.length);
      for (const other of found.toSorted(byPosition)) visit(other, keyword === 'prereq');
    }
    if (!isTrial) order.push(chunk);
  }
  for (const chunk of chunks) visit(chunk, false);
  return order;
}
