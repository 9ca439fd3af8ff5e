import { spend } from '../../../../base/limits.js';
import { say } from '../../../../base/message.js';
import { callMethod, requireText } from '../../../../jinja/arguments.js';
import { findMethod } from '../../../../semantics/operations/attributes.js';
import { equals } from '../../../../semantics/operations/compare.js';
import { contains, iterate, toList } from '../../../../semantics/operations/iterate.js';
import { requireItem } from '../../../../semantics/operations/subscript.js';
import { truthy } from '../../../../semantics/operations/truth.js';
import { doubtOfMembers } from '../../../../semantics/operations/undecided.js';
import { split, strip } from '../../../../semantics/text/strings.js';
import {
  type Builtin,
  type Builtins,
  builtin,
  invoke,
  withTraits,
} from '../../../../semantics/values/builtin.js';
import { Dict } from '../../../../semantics/values/dict.js';
import type { Value } from '../../../../semantics/values/object.js';
import { PySet } from '../../../../semantics/values/set.js';
import { Bytes, itemsOf, textOf } from '../../../../semantics/values/types.js';
import type { SaltContext } from '../../../context/minion.js';
import { requireBytes, requireDict } from '../../../data/arguments.js';
import { toNumber } from '../../../data/text.js';
import { stepsOf, traverse } from '../../../data/traverse.js';

/** `dict(*args, **kwargs)`, or the same of OrderedDict. */
export function newDict(ordered: boolean, args: readonly Value[] = [], kwargs?: Dict): Dict {
  const dict = new Dict();
  dict.ordered = ordered;
  invoke('dict', findMethod(dict, 'update') as Builtin<Value>, dict, args, kwargs);
  return dict;
}

/** A filter that changes its dict at the end of a path. Whatever is not a dict along the way becomes one. */
function atPath(
  change: (parent: Dict, key: Value, value: Value, ordered: boolean) => void,
): Builtin<SaltContext> {
  return builtin(
    'in_dict, keys, value, delimiter?, ordered_dict?',
    (_, root, path, value, delimiter = ':', ordered = false) => {
      const [folder, , last] = contains(path, delimiter)
        ? toList(callMethod(path, 'rpartition', delimiter))
        : [undefined, null, path];
      let parent = requireDict(root, say`the value to change`);
      for (const key of folder === undefined ? [] : stepsOf(folder, delimiter)) {
        if (!(parent.get(key) instanceof Dict)) parent.set(key, newDict(truthy(ordered)));
        parent = parent.get(key) as Dict;
      }
      change(parent, last, value, truthy(ordered));
      return root;
    },
  );
}

function growAtPath(method: 'update' | 'append' | 'extend'): Builtin<SaltContext> {
  return atPath((parent, key, value, ordered) => {
    if ((parent.get(key) ?? null) === null) parent.set(key, method === 'update' ? newDict(ordered) : []);
    callMethod(parent.get(key) as Value, method, value);
  });
}

function compareDicts(older: Value, newer: Value): Dict {
  const changes = new Dict();
  for (const key of new PySet([newer, older].filter(truthy).flatMap(toList)).iter()) {
    if (!contains(older, key)) changes.set(key, Dict.of({ old: '', new: requireItem(newer, key) }));
    else if (!contains(newer, key)) changes.set(key, Dict.of({ new: '', old: requireItem(older, key) }));
    else {
      const change = { old: requireItem(older, key), new: requireItem(newer, key) };
      if (!equals(change.new, change.old)) changes.set(key, Dict.of(change));
    }
  }
  return changes;
}

function toEntries(data: Value): Dict[] {
  const pairs = Array.isArray(data)
    ? [...data.entries()]
    : requireDict(data, say`to_entries's value`).entries();
  return pairs.map(([key, value]) => Dict.of({ key, value }));
}

function fromEntries(entries: Value): Dict {
  const dict = new Dict();
  for (const entry of iterate(entries)) {
    const given = newDict(false, truthy(entry) ? [entry] : []).entries();
    const fields = new Map(given.map(([name, value]) => [textOf(name)?.toLowerCase(), value]));
    const key = [fields.get('key') ?? null, fields.get('name') ?? null].find(truthy);
    if (key !== undefined) dict.set(key, fields.get('value') ?? null);
  }
  return dict;
}

/** Every string inside as bytes, and every tuple as a list. */
function encoded(value: Value): Value {
  spend(1);
  if (value instanceof Dict)
    return Dict.from(value.entries().map(([key, item]) => [encoded(key), encoded(item)]));
  return (
    itemsOf(value)?.map(encoded) ?? (textOf(value) === undefined ? value : new Bytes(requireBytes(value)))
  );
}

function mysqlToDict(lines: Value, key: Value): Dict {
  const rows = new Dict();
  let headers: string[] = [];
  for (const line of iterate(lines)) {
    if (!truthy(line) || requireText(line, say`a line`).startsWith('+')) continue;
    const cells = split(requireText(line, say`a line`), '|').map((cell) => strip(cell));
    if (headers.length <= 1) headers = cells;
    else {
      const row = Dict.from(
        headers.slice(1, -1).map((name, i) => [name, toNumber(requireItem(cells, i + 1))]),
      );
      rows.set(requireItem(row, key), row);
    }
  }
  return rows;
}

const encodeDict = builtin<SaltContext>('data', (_, data) => encoded(requireDict(data, say`the value`)));
const encodeList = builtin<SaltContext>('data', (_, data) => encoded(toList(data)));

export const DICT_FILTERS: Builtins<SaltContext> = {
  // {'a': {'b': 1}} | traverse('a:b', 0) -> 1
  traverse: builtin(
    'data, key, default?, delimiter?',
    (_, data, key, fallback = null, delimiter) => traverse(data, key, fallback, delimiter) as Value,
    { looksUp: 'path' },
  ),
  // {} | set_dict_key_value('a:b', 1) -> {'a': {'b': 1}}
  set_dict_key_value: withTraits(
    atPath((parent, key, value) => parent.set(key, value)),
    { needs: 'first' },
  ),
  // {'a': {'b': 1}} | update_dict_key_value('a', {'c': 2}) -> {'a': {'b': 1, 'c': 2}}
  update_dict_key_value: growAtPath('update'),
  // {'a': [1]} | append_dict_key_value('a', 2) -> {'a': [1, 2]}
  append_dict_key_value: withTraits(growAtPath('append'), { needs: 'first' }),
  // {'a': [1]} | extend_dict_key_value('a', [2, 3]) -> {'a': [1, 2, 3]}
  extend_dict_key_value: growAtPath('extend'),
  // {'a': 1} | compare_dicts({'a': 2}) -> {'a': {'old': 1, 'new': 2}}
  compare_dicts: builtin('old, new?', (_, older, newer = null) => compareDicts(older, newer), {
    doubt: doubtOfMembers,
  }),
  // {'a': 1} | to_entries -> [{'key': 'a', 'value': 1}]
  to_entries: builtin('data', (_, data) => toEntries(data)),
  // [{'key': 'a', 'value': 1}] | from_entries -> {'a': 1}
  from_entries: builtin('entries', (_, entries) => fromEntries(entries)),
  // {'a': 'b'} | json_encode_dict -> {b'a': b'b'}
  json_encode_dict: encodeDict,
  // {'a': 'b'} | json_decode_dict -> {b'a': b'b'}, as it is an older name of the same filter
  json_decode_dict: encodeDict,
  // ['a', 1] | json_encode_list -> [b'a', 1]
  json_encode_list: encodeList,
  // ['a', 1] | json_decode_list -> [b'a', 1], likewise
  json_decode_list: encodeList,
  // ['| id | n |', '| a | 1 |'] | mysql_to_dict('id') -> {'a': {'id': 'a', 'n': 1}}
  mysql_to_dict: builtin('data, key', (_, lines, key) => mysqlToDict(lines, key)),
};
