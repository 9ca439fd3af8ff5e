import { spend } from '../../base/limits.js';
import { say } from '../../base/message.js';
import { toList } from '../operations/iterate.js';
import { keyError, requireItem } from '../operations/subscript.js';
import { truthy } from '../operations/truth.js';
import { type Builtins, builtin } from '../values/builtin.js';
import { Dict } from '../values/dict.js';
import { pyError, valueError } from '../values/exceptions.js';
import { PyObject, type Value } from '../values/object.js';
import { Tuple } from '../values/types.js';
import { DictItems, DictKeys, DictValues } from '../values/views.js';

/** Python's `dict.update(source)`, from a mapping or from pairs. `dict(source)` is this on a new dict. */
export function updateDict(dict: Dict, source: Value): Dict {
  if (source instanceof Dict) {
    spend(source.size);
    return dict.update(source);
  }
  const keys = source instanceof PyObject ? source.getattr?.('keys') : undefined;
  if (keys instanceof PyObject && keys.call) {
    for (const key of toList(keys.call([]))) dict.set(key, requireItem(source, key));
    return dict;
  }
  toList(source).forEach((item, index) => {
    const pair = toList(item);
    if (pair.length !== 2) {
      throw valueError(
        say`dictionary update sequence element #${index} has length ${pair.length}; 2 is required`,
      );
    }
    dict.set(pair[0], pair[1]);
  });
  return dict;
}

function pop(dict: Dict, key: Value, fallback?: Value): Value {
  // An empty dict does not even hash the key.
  const value = dict.size > 0 || dict.ordered ? dict.get(key) : undefined;
  if (value !== undefined) dict.delete(key);
  else if (fallback === undefined) throw keyError(key);
  return value === undefined ? (fallback as Value) : value;
}

function popItem(dict: Dict, last: Value = true): Value {
  const fromEnd = truthy(last);
  // The first key may lie behind many deleted entries.
  if (!fromEnd) spend(dict.size);
  const key = fromEnd ? dict.lastKey() : dict.firstKey();
  if (key === undefined) throw pyError('KeyError', say`'popitem(): dictionary is empty'`);
  return new Tuple([key, pop(dict, key)]);
}

function setDefault(dict: Dict, key: Value, fallback: Value = null): Value {
  if (!dict.has(key)) dict.set(key, fallback);
  return dict.get(key) as Value;
}

function fromKeys(dict: Dict, keys: Value, value: Value = null): Value {
  const made = Dict.from(toList(keys).map((key) => [key, value]));
  made.ordered = dict.ordered;
  return made;
}

function moveToEnd(dict: Dict, key: Value, last: Value = true): Value {
  if (!dict.has(key)) throw keyError(key);
  spend(dict.size);
  const before = dict.copy();
  const others = dict.copy();
  others.delete(key);
  const moved = before.keys().filter((each) => !others.has(each));
  dict.clear();
  for (const each of truthy(last) ? others.keys().concat(moved) : moved.concat(others.keys())) {
    dict.adopt(before, each, before.get(each) as Value);
  }
  return null;
}

export const DICT_METHODS: Builtins<Dict> = {
  get: builtin(
    'key, default?, /',
    (dict, key, fallback = null) => {
      const value = dict.get(key);
      return value === undefined ? fallback : value;
    },
    { needs: 'first', looksUp: 'key' },
  ),
  items: builtin('', (dict) => new DictItems(dict)),
  keys: builtin('', (dict) => new DictKeys(dict)),
  values: builtin('', (dict) => new DictValues(dict)),
  update: builtin(
    'other?, /, **kwargs',
    (dict, other, kwargs: Dict) => {
      if (other !== undefined) updateDict(dict, other);
      dict.update(kwargs);
      return null;
    },
    { needs: 'first', changesSubject: true },
  ),
  copy: builtin('', (dict) => {
    spend(dict.size);
    return dict.copy();
  }),
  clear: builtin('', (dict) => {
    dict.clear();
    return null;
  }),
  pop: builtin('key, default?, /', pop, { needs: 'first', changesSubject: true }),
  popitem: builtin('', popItem),
  setdefault: builtin('key, default?, /', setDefault),
  fromkeys: builtin('iterable, value?, /', fromKeys),
};

/** An OrderedDict has one more method, and takes keywords where a dict does not. */
export const ORDERED_DICT_METHODS: Builtins<Dict> = {
  ...DICT_METHODS,
  pop: builtin('key, default?', pop, { needs: 'first', changesSubject: true }),
  popitem: builtin('last?', popItem),
  setdefault: builtin('key, default?', setDefault),
  fromkeys: builtin('iterable, value?', fromKeys),
  move_to_end: builtin('key, last?', moveToEnd),
};
