/**
 * The pillar compiler. roots.ts compiles a tree of SLS files: top.ts picks a minion's files, and render.ts
 * renders each. sources/ has the kinds of `ext_pillar`, and merging.ts joins all parts.
 */
import { Fault } from '../../base/fault.js';
import { truthy } from '../../python/operations/truth.js';
import { Dict } from '../../python/values/dict.js';
import type { Value } from '../../python/values/object.js';
import type { RenderContext } from '../context/render-context.js';
import { Faults } from '../files/faults.js';
import { Merging } from './merging.js';
import { compileRoots } from './roots.js';
import { sourceNamed } from './sources/registry.js';

/** The request's own pillar or else the mounted one, with its `pillar_override`. */
export function minionPillar(context: RenderContext): Dict {
  const { pillar = mountedPillar(context), pillarOverride } = context.request;
  return pillarOverride?.size ? new Merging(context.opts).merge(pillar, pillarOverride) : pillar;
}

/** Fails with every file's fault in `errors`. */
function mountedPillar(context: RenderContext): Dict {
  const { snapshot, mayReadPillar } = context.site;
  if (snapshot.pillarRoots.names().length === 0 && snapshot.extPillar.length === 0) return new Dict();
  if (!mayReadPillar) {
    const detail = "the mounted pillar needs the scope 'pillar'; without it, send a `pillar` of your own";
    throw new Fault('forbidden', detail);
  }
  const faults = new Faults();
  const fromRoots = (seen: Dict): Dict => compileRoots(context.forPillar(seen), snapshot.pillarRoots, faults);
  let pillar: Dict;
  if (truthy(context.opts.get('ext_pillar_first') ?? false)) {
    const first = withExternal(context, new Dict(), faults);
    pillar = new Merging(context.opts).merge(first, fromRoots(first));
  } else pillar = withExternal(context, fromRoots(new Dict()), faults);
  faults.throwIfAny();
  makePlain(pillar, new Set());
  return pillar;
}

/** Merges each `ext_pillar` over `pillar` in turn. */
function withExternal(context: RenderContext, pillar: Dict, faults: Faults): Dict {
  const merging = new Merging(context.opts);
  return context.site.snapshot.extPillar.reduce((soFar, entry) => {
    const data = sourceNamed(entry.name)?.load(entry, context, soFar, faults);
    return data ? merging.accumulate(soFar, data) : soFar;
  }, pillar);
}

/** The master sends the pillar as msgpack, which has no OrderedDict. */
function makePlain(value: Value, seen: Set<Value>): void {
  if (!(value instanceof Dict || Array.isArray(value)) || seen.has(value)) return;
  seen.add(value);
  if (value instanceof Dict) value.ordered = false;
  for (const item of value instanceof Dict ? value.values() : value) makePlain(item, seen);
}
