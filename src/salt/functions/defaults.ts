import { say } from '../../base/message.js';
import { truthy } from '../../semantics/operations/truth.js';
import { type Builtins, builtin } from '../../semantics/values/builtin.js';
import { deepCopy } from '../../semantics/values/copy.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import type { Minion } from '../context/minion.js';
import { requireDict } from '../data/arguments.js';
import { update } from '../data/merge.js';

function orEmpty(value: Value, convertNone: Value): Value {
  return value === null && truthy(convertNone) ? new Dict() : value;
}

/** None can stand for an empty dict only where the result is a copy. */
function targetOf(dest: Value, inPlace: Value, convertNone: Value): Value {
  return truthy(inPlace) ? dest : deepCopy(orEmpty(dest, convertNone));
}

export const DEFAULTS_FUNCTIONS: Builtins<Minion> = {
  'defaults.deepcopy': builtin('source', (_, source) => deepCopy(source)),
  'defaults.merge': builtin(
    'dest, src, merge_lists?, in_place?, convert_none?',
    (_, dest, source, mergeLists = false, inPlace = true, convertNone = true) =>
      update(targetOf(dest, inPlace, convertNone), orEmpty(source, convertNone), true, truthy(mergeLists)),
  ),
  'defaults.update': builtin(
    'dest, defaults, merge_lists?, in_place?, convert_none?',
    (_, dest, defaults, mergeLists = true, inPlace = true, convertNone = true) => {
      const nodes = requireDict(targetOf(dest, inPlace, convertNone), say`defaults.update's dest`);
      for (const [name, own] of nodes.entries()) {
        const common = deepCopy(orEmpty(defaults, convertNone));
        nodes.adopt(nodes, name, update(common, orEmpty(own, convertNone), true, truthy(mergeLists)));
      }
      return nodes;
    },
  ),
};
