/** What Python may do with a template's own objects, such as a macro, a namespace or an undefined value. */
import { say, term } from '../base/message.js';
import { getAttribute } from '../semantics/operations/attributes.js';
import { equals } from '../semantics/operations/compare.js';
import { contains, len, toList } from '../semantics/operations/iterate.js';
import { repr, str } from '../semantics/operations/print.js';
import { requireItem } from '../semantics/operations/subscript.js';
import { truthy } from '../semantics/operations/truth.js';
import { pyError, typeError } from '../semantics/values/exceptions.js';
import type { PyObject, Value } from '../semantics/values/object.js';
import { Tuple } from '../semantics/values/types.js';
import { kwargsOf } from './foreign.js';

export const BORROWED_OPERATIONS: Readonly<Record<string, (object: PyObject, ...values: Value[]) => Value>> =
  {
    str,
    repr,
    bool: truthy,
    len,
    list: (object) => new Tuple(toList(object)),
    contains,
    eq: equals,
    getitem: requireItem,
    getattr(object, name) {
      const found = getAttribute(object, str(name));
      if (found !== undefined) return found;
      throw pyError('AttributeError', say`'${term(object.typeName)}' object has no attribute ${repr(name)}`);
    },
    call(object, args, pairs) {
      if (!object.call) throw typeError(say`'${term(object.typeName)}' object is not callable`);
      return object.call([...(args as Tuple).items], kwargsOf(pairs));
    },
  };
