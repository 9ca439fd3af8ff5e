/** What Salt adds to Jinja's filters, tests and globals, except for loading and serializing. */

import { unsupported } from '../../../../base/fault.js';
import { say, term } from '../../../../base/message.js';
import { requireText } from '../../../../jinja/arguments.js';
import { getAttribute } from '../../../../semantics/operations/attributes.js';
import { equals } from '../../../../semantics/operations/compare.js';
import { str } from '../../../../semantics/operations/print.js';
import { doubtOfEquality } from '../../../../semantics/operations/undecided.js';
import { type Builtin, type Builtins, builtin } from '../../../../semantics/values/builtin.js';
import type { Dict } from '../../../../semantics/values/dict.js';
import { pyError, typeError } from '../../../../semantics/values/exceptions.js';
import { PyObject, type Value } from '../../../../semantics/values/object.js';
import type { SaltContext } from '../../../context/minion.js';
import { HASH_FILTERS } from '../../../data/hashes.js';
import { CHANCE_FILTERS } from './chance.js';
import { DICT_FILTERS, newDict } from './dicts.js';
import { ITERTOOLS_FILTERS } from './itertools.js';
import { jsonQuery } from './json-query.js';
import { LIST_FILTERS } from './lists.js';
import { NETWORK_FILTERS } from './network.js';
import { matchTest, REGEX_FILTERS } from './regex.js';
import { SET_FILTERS } from './sets.js';
import { STRING_FILTERS } from './strings.js';

/** They read the host or the network, so only the request's `answers` can give their results. */
export const HOST_FILTERS: readonly string[] = [
  'connection_check',
  'dns_check',
  'file_hashsum',
  'get_uid',
  'http_query',
  'is_bin_file',
  'is_empty',
  'is_text_file',
  'list_files',
  'which',
];

function hostFilter(name: string): Builtin<SaltContext> {
  return builtin('*args, **kwargs', ({ minion }, args: Value[], kwargs: Dict) =>
    minion.ask(`filter.${name}`, args, kwargs),
  );
}

/** A method that the object lacks gives None. */
function methodCall(object: Value, name: string, args: Value[], kwargs: Dict): Value {
  if (name.startsWith('_')) throw unsupported(say`method_call does not reach methods that start with "_"`);
  const method = getAttribute(object, name);
  if (method === undefined) return null;
  if (!(method instanceof PyObject && method.call))
    throw typeError(say`the attribute '${name}' is not callable`);
  return method.call(args, kwargs.size > 0 ? kwargs : undefined);
}

/** Salt 3007.1 registers `ifelse` from outside its loader, so it fails as soon as it has a condition to match. */
function ifElse({ minion }: SaltContext, args: Value[]): Value {
  if (args.length === 1) return args[0];
  throw pyError(
    'NameError',
    say`ifelse() fails in Salt ${term(minion.release.name)} when given a condition: use salt['match.filter_by']`,
  );
}

export const SALT_FILTERS: Builtins<SaltContext> = {
  ...CHANCE_FILTERS,
  ...DICT_FILTERS,
  ...HASH_FILTERS,
  ...ITERTOOLS_FILTERS,
  ...LIST_FILTERS,
  ...NETWORK_FILTERS,
  ...REGEX_FILTERS,
  ...SET_FILTERS,
  ...STRING_FILTERS,
  ...Object.fromEntries(HOST_FILTERS.map((name) => [name, hostFilter(name)])),
  // [{'a': 1}, {'a': 2}] | json_query('[?a > `1`].a') -> [2]
  json_query: builtin('data, expr', (_, data, query) => jsonQuery(data, requireText(query, say`the query`))),
  // 'a b' | method_call('split') -> ['a', 'b']
  method_call: builtin('obj, f_name, *f_args, **f_kwargs', (_, object, name, args: Value[], kwargs: Dict) =>
    methodCall(object, requireText(name, say`the method's name`), args, kwargs),
  ),
};

export const SALT_TESTS: Builtins<SaltContext> = {
  match: matchTest,
  // 1 is equalto(1.0) -> True
  equalto: builtin('value, other', (_, value, other) => equals(value, other), { doubt: doubtOfEquality }),
  // (1, 2) is list -> False
  list: LIST_FILTERS.is_list,
};

export const SALT_GLOBAL_FUNCTIONS: Builtins<SaltContext> = {
  // odict([('b', 1), ('a', 2)]) -> an OrderedDict
  odict: builtin('*args, **kwargs', (_, args: Value[], kwargs: Dict) => newDict(true, args, kwargs)),
  // ifelse('default') -> 'default'
  ifelse: builtin('*args, tgt_type?, minion_id?, merge?, merge_lists?', ifElse),
  // raise('set app:port in the pillar') fails the render with that message
  raise: builtin('msg', (_, message) => {
    throw pyError('TemplateError', say`${str(message)}`);
  }),
};
