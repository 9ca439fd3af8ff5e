/** The master's `master_tops`, which add SLS names to those of the top files. */
import { Fault } from '../../base/fault.js';
import { say, term } from '../../base/message.js';
import { str } from '../../semantics/operations/print.js';
import { truthy } from '../../semantics/operations/truth.js';
import { Dict } from '../../semantics/values/dict.js';
import { typeName } from '../../semantics/values/object.js';
import { itemsOf, Unknown } from '../../semantics/values/types.js';
import type { RenderContext } from '../context/render-context.js';
import { HOW_TO_RUN_PYTHON } from '../context/tree-python.js';
import { update } from '../data/merge.js';

/** Their names by saltenv, as `_master_tops` joins them. One that we cannot run is a call, whose answer is its top. */
export function externalTops(context: RenderContext): Dict {
  const { opts, python } = context.site;
  const merged = new Dict();
  for (const name of (itemsOf(opts.get('saltern_master_tops')) ?? []).map((item) => str(item))) {
    const fun = `master_tops.${name}`;
    const own = context.answers.has(fun) ? undefined : python?.top(context, name);
    const couldRun = !python && context.tree('base')?.file(`_tops/${name}.py`);
    const top = own ?? context.ask(fun, [context.id], undefined, couldRun ? HOW_TO_RUN_PYTHON : undefined);
    if (top instanceof Unknown)
      context.warn('unknown_branch', say`the top depends on ${fun}, which was taken as empty`);
    else if (top instanceof Dict) update(merged, top, true, true);
    else if (truthy(top))
      throw new Fault('runtime', say`${fun} must give a mapping, not ${term(typeName(top))}`);
  }
  return merged;
}
