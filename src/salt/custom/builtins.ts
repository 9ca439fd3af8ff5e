/** Jinja's filters, tests and globals that the tree's modules register as they load. */
import { Fault } from '../../base/fault.js';
import { say, term } from '../../base/message.js';
import { pairsOf } from '../../bridge/foreign.js';
import type { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import { Tuple } from '../../semantics/values/types.js';
import type { RenderContext } from '../context/render-context.js';
import type { AddedBuiltin } from '../context/tree-python.js';
import type { Kind } from './folders.js';
import type { Side } from './side.js';

/** The others, such as `_states`, load only on the minion. */
const LOADED_HERE = /^_(grains|modules|renderers|utils)\/([^/.]+)/;

/** See `TreePython.builtin`. */
export function runBuiltin(
  side: Side,
  context: RenderContext,
  { kind, name, path }: AddedBuiltin,
  args: Value[],
  kwargs: Dict,
): Value {
  const fun = `jinja_${kind}.${name}`;
  const [, loader, module] = LOADED_HERE.exec(path) ?? [];
  if (!loader) return context.ask(fun, args, kwargs, say`only the minion loads ${path}`);
  // Looking for any function in the module loads it.
  const failure = side.find(context, loader as Kind, `${module}.${name}`, 'same name');
  const question = { fun, args, kwargs };
  if (side.call(context, question, 'has_builtin', [kind, name]) === true)
    return side.call(context, question, 'call_builtin', [kind, name, new Tuple(args), pairsOf(kwargs)]);
  if (typeof failure !== 'boolean') throw new Fault('runtime', say`the ${term(kind)} '${name}' ${failure}`);
  return context.ask(fun, args, kwargs, say`${path} does not register it here in a way that we can run`);
}
