import { say, term } from '../../base/message.js';
import { requireText } from '../../jinja/arguments.js';
import { sorted } from '../../semantics/operations/compare.js';
import { str } from '../../semantics/operations/print.js';
import { truthy } from '../../semantics/operations/truth.js';
import { type Builtins, builtin } from '../../semantics/values/builtin.js';
import { Dict } from '../../semantics/values/dict.js';
import { typeError } from '../../semantics/values/exceptions.js';
import type { Value } from '../../semantics/values/object.js';
import { numberOf, textOf } from '../../semantics/values/types.js';
import type { Minion } from '../context/minion.js';
import { toNumber } from '../data/text.js';
import { filterBy, lookUp, orElse } from './lookup.js';

const PLACEHOLDERS = Dict.of({
  domain: 'DOMAINNAME',
  fqdn: 'MINION.DOMAINNAME',
  id: 'MINION.DOMAINNAME',
  host: 'MINION',
  localhost: 'MINION',
  nodename: 'MINION',
});

/** `salt.utils.data.is_true`, for flags typed on a command line. */
function isTrue(flag: Value): boolean {
  const text = textOf(flag);
  const number = numberOf(text === undefined ? flag : toNumber(text));
  if (number !== undefined) return number >= 1 || (text !== undefined && number > 0);
  return text === undefined ? truthy(flag) : text.toLowerCase() === 'true';
}

function sanitized(grains: Dict, sanitize: Value = false): Dict {
  if (!isTrue(sanitize)) return grains;
  PLACEHOLDERS.each((placeholder, name) => {
    if (grains.has(name)) grains.set(name, placeholder);
  });
  const serial = grains.get('serialnumber');
  if (serial === undefined) return grains;
  const characters = [...requireText(serial, say`the grain serialnumber`)];
  return grains.set('serialnumber', characters.fill('X', characters.length * 0.75).join(''));
}

const get = builtin<Minion>(
  'key, default?, delimiter?, ordered?',
  (minion, key, fallback = '', delimiter = ':', ordered = true) => {
    if (ordered === true) return orElse(lookUp(minion, 'grains', key, delimiter), fallback);
    throw typeError(say`grains.get fails in Salt ${term(minion.release.name)} unless "ordered" is True`);
  },
);

export const GRAINS_FUNCTIONS: Builtins<Minion> = {
  'grains.get': get,
  'grains.fetch': get,
  'grains.has_value': builtin('key', (minion, key) => lookUp(minion, 'grains', key) !== undefined),
  'grains.equals': builtin(
    'key, value',
    (minion, key, value) => str(value) === str(orElse(lookUp(minion, 'grains', key), '')),
  ),
  'grains.item': builtin('*args, **kwargs', (minion, keys: Value[], options: Dict) => {
    const fallback = orElse(options.get('default'), '');
    const items = new Dict();
    for (const key of keys) {
      const value = orElse(lookUp(minion, 'grains', key, options.get('delimiter')), fallback);
      items.adopt(minion.grains, key, value);
    }
    return sanitized(items, options.get('sanitize'));
  }),
  'grains.items': builtin('sanitize?', (minion, sanitize) =>
    sanitized(new Dict().update(minion.grains), sanitize),
  ),
  'grains.ls': builtin('', (minion) => sorted(minion.grains.keys())),
  'grains.filter_by': builtin(
    'lookup_dict, grain?, merge?, default?, base?',
    (minion, table, grain = 'os_family', merge, fallback, base) =>
      filterBy(table, lookUp(minion, 'grains', grain), merge, fallback, base),
  ),
};
