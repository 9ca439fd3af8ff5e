/** The modules that only the master runs: the tree's `_pillar` and `_tops`. */

import { Fault } from '../../base/fault.js';
import { say, term } from '../../base/message.js';
import { pairsOf } from '../../bridge/foreign.js';
import { checkDepth } from '../../semantics/json/dump.js';
import { truthy } from '../../semantics/operations/truth.js';
import { deepCopy } from '../../semantics/values/copy.js';
import { Dict } from '../../semantics/values/dict.js';
import { typeName, type Value } from '../../semantics/values/object.js';
import { PySet } from '../../semantics/values/set.js';
import { itemsOf, Unknown } from '../../semantics/values/types.js';
import type { RenderContext } from '../context/render-context.js';
import { unseenPart } from '../pillar/unseen.js';
import { type Side, tuple } from './side.js';

/** `given` is what follows the name in the master's `ext_pillar`. As `_external_pillar_data` passes it. */
export function runExtPillar(
  side: Side,
  context: RenderContext,
  name: string,
  given: Value,
  soFar: Dict,
): Dict | undefined {
  const key = `${name}.ext_pillar`;
  const found = side.find(context, 'pillar', key);
  // Salt passes over a module that does not load.
  if (found !== true) return found === false ? undefined : new Dict();
  const own = deepCopy(given);
  context.secret(own);
  const args = tuple(context.id, soFar, ...(own instanceof Dict ? [] : Array.isArray(own) ? own : [own]));
  const kwargs = pairsOf(own instanceof Dict ? own : undefined);
  const fun = `ext_pillar.${name}`;
  const data = side.call(context, { fun, args: [context.id] }, 'call', ['pillar', key, args, kwargs]);
  if (data instanceof Unknown) return unseenPart(context, data.fun);
  const received = mappingOf(data, fun);
  context.secret(received);
  return received;
}

/** As `_master_tops`, which gives each module the minion's options and grains, and its own to read in `__opts__`. */
export function runTop(
  side: Side,
  minion: RenderContext,
  name: string,
  tops: Value,
): Dict | Unknown | undefined {
  const context = minion.forPillar(new Dict(), minion.opts.copy().set('master_tops', deepCopy(tops)));
  const key = `${name}.top`;
  const found = side.find(context, 'tops', key);
  // Salt passes over a module that does not load.
  if (found !== true) return found === false ? undefined : new Dict();
  const opts = minion.opts.copy();
  opts.delete('pillar');
  const kwargs = pairsOf(deepCopy(Dict.of({ opts, grains: minion.grains })));
  const fun = `master_tops.${name}`;
  const top = side.call(context, { fun, args: [minion.id] }, 'call', ['tops', key, tuple(), kwargs]);
  return top instanceof Unknown ? top : mappingOf(top, fun);
}

function mappingOf(data: Value, fun: string): Dict {
  if (!truthy(data)) return new Dict();
  if (data instanceof Dict) return asReceived(data) as Dict;
  throw new Fault('runtime', say`${fun} must give a mapping, not ${term(typeName(data))}`);
}

/** The master sends msgpack, which has only plain dicts and lists. */
export function asReceived(value: Value, depth = 0): Value {
  checkDepth(depth);
  if (value instanceof Dict)
    return Object.assign(
      value.copy((item) => asReceived(item, depth + 1)),
      { ordered: false },
    );
  const items = value instanceof PySet ? value.items() : itemsOf(value);
  return items?.map((item) => asReceived(item, depth + 1)) ?? value;
}
