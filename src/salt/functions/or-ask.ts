import { type Builtin, builtin, invoke } from '../../semantics/values/builtin.js';
import type { Dict } from '../../semantics/values/dict.js';
import { PyObject, type Value } from '../../semantics/values/object.js';
import { isComputed, itemsOf, Unknown } from '../../semantics/values/types.js';
import type { RenderContext } from '../context/render-context.js';

class CannotTell extends PyObject {
  get typeName(): string {
    return 'NotImplementedType';
  }
}

/** What a function of `orAsk` gives when only the minion knows the result. */
export const CANNOT_TELL: Value = new CannotTell();

/**
 * `functions`, each of which needs an answer where it gives CANNOT_TELL. The call is asked for with its arguments as
 * the template wrote them, so that the answer is found.
 */
export function orAsk(
  functions: Readonly<Record<string, Builtin<RenderContext>>>,
): Record<string, Builtin<RenderContext>> {
  const asking = (name: string, target: Builtin<RenderContext>): Builtin<RenderContext> => ({
    ...builtin('*args, **kwargs', (context: RenderContext, args: Value[], kwargs: Dict) => {
      const given = [...args, ...kwargs.values()].flatMap((value) => itemsOf(value) ?? [value]);
      const { unknown } = context.journal;
      if (unknown && given.some((value) => value instanceof Unknown || isComputed(value, unknown)))
        return unknown;
      const result = invoke(name, target, context, args, kwargs);
      return result === CANNOT_TELL ? context.ask(name, args, kwargs) : result;
    }),
    signature: target.signature,
  });
  return Object.fromEntries(Object.entries(functions).map(([name, target]) => [name, asking(name, target)]));
}
