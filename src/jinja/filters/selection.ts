/** Filters that choose a value, an attribute or some items. Those over items are lazy, even in their errors. */

import { spend } from '../../base/limits.js';
import { say } from '../../base/message.js';
import { getAttribute } from '../../semantics/operations/attributes.js';
import { iterate } from '../../semantics/operations/iterate.js';
import { truthy } from '../../semantics/operations/truth.js';
import { type Builtin, type Builtins, builtin } from '../../semantics/values/builtin.js';
import type { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import { PyIterator } from '../../semantics/values/types.js';
import { requireText } from '../arguments.js';
import type { EvalContext } from '../eval-context.js';
import { Undefined } from '../undefined.js';
import { argumentError, attributeGetter } from './arguments.js';

// missing | default('x') -> 'x'
const withDefault = builtin<EvalContext>(
  'value, default_value?, boolean?',
  (_, value, fallback = '', boolean = false) =>
    value instanceof Undefined || (truthy(boolean) && !truthy(value)) ? fallback : value,
  { needs: 'first' },
);

export const SELECTION_FILTERS: Builtins<EvalContext> = {
  default: withDefault,
  d: withDefault,

  // 'a' | attr('upper')() -> 'A', and unlike `.` it never looks at a dict's keys
  attr: builtin('obj, name', (context, object, name) => {
    const text = requireText(name, say`an attribute's name`);
    return getAttribute(object, text) === undefined
      ? context.missing(object, text)
      : context.getattr(object, text);
  }),

  // ['a'] | map('upper') | list -> ['A']; users | map(attribute='name')
  map: builtin(
    'value, *args, **kwargs',
    (context, value, args: Value[], kwargs: Dict) => new PyIterator(mapped(context, value, args, kwargs)),
  ),

  // [1, 2, 3] | select('odd') | list -> [1, 3]
  select: selecting(true, false),
  // [1, 2, 3] | reject('odd') | list -> [2]
  reject: selecting(false, false),
  // users | selectattr('shell', 'eq', '/bin/sh')
  selectattr: selecting(true, true),
  // users | rejectattr('absent')
  rejectattr: selecting(false, true),
};

function* mapped(context: EvalContext, value: Value, args: Value[], kwargs: Dict): Generator<Value> {
  if (!truthy(value)) return;
  const convert = args.length > 0 ? byFilter(context, args, kwargs) : byAttribute(context, kwargs);
  for (const item of iterate(value)) {
    spend(1);
    yield convert(item);
  }
}

function byFilter(context: EvalContext, [name, ...args]: Value[], kwargs: Dict): (item: Value) => Value {
  return (item) => context.callFilter(name, item, args, kwargs.size > 0 ? kwargs : undefined);
}

function byAttribute(context: EvalContext, kwargs: Dict): (item: Value) => Value {
  const attribute = kwargs.get('attribute');
  if (attribute === undefined) throw argumentError(say`map needs a filter's name or attribute=`);
  const unknown = kwargs.keys().find((key) => key !== 'attribute' && key !== 'default');
  if (unknown !== undefined)
    throw argumentError(say`map got an unexpected keyword argument '${unknown as string}'`);
  return attributeGetter(context, attribute, kwargs.get('default'));
}

function selecting(wanted: boolean, takesAttribute: boolean): Builtin<EvalContext> {
  function* selected(context: EvalContext, value: Value, given: Value[], kwargs: Dict): Generator<Value> {
    if (!truthy(value)) return;
    const [attribute, test, ...args] = takesAttribute ? given : [null, ...given];
    if (attribute === undefined) throw argumentError(say`the attribute's name is missing`);
    const get = attributeGetter(context, attribute);
    const keywords = kwargs.size > 0 ? kwargs : undefined;
    for (const item of iterate(value)) {
      spend(1);
      const result = test === undefined ? get(item) : context.callTest(test, get(item), args, keywords);
      if (truthy(result) === wanted) yield item;
    }
  }
  return builtin(
    'value, *args, **kwargs',
    (context, value, args: Value[], kwargs: Dict) => new PyIterator(selected(context, value, args, kwargs)),
  );
}
