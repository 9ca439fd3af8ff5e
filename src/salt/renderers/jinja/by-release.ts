/** Makes the Jinja of 3007 into that of another release. */

import { spend } from '../../../base/limits.js';
import type { Dialect } from '../../../jinja/runtime/template.js';
import { Undefined } from '../../../jinja/undefined.js';
import { printable, repr, str } from '../../../semantics/operations/print.js';
import type { Builtin } from '../../../semantics/values/builtin.js';
import { Dict } from '../../../semantics/values/dict.js';
import type { Value } from '../../../semantics/values/object.js';
import { itemsOf } from '../../../semantics/values/types.js';
import { dumpYaml } from '../../../yaml/dump.js';
import type { JinjaRules } from '../../releases/release.js';
import { ADDRESS_FILTERS } from './filters/addresses.js';
import { ITERTOOLS_FILTERS } from './filters/itertools.js';
import { LOAD_FILTERS } from './filters/load.js';

/** The filters that Salt wraps in `_handle_strict_undefined`. */
const PASSING_UNDEFINED = new Set([
  ...['yaml', 'json', 'tojson', 'xml', 'python', 'dict_to_sls_yaml_params'],
  ...Object.keys({ ...LOAD_FILTERS, ...ITERTOOLS_FILTERS }),
]);

/** Gives `stock` under each release's rules, and makes it once for each. */
export function byRelease(stock: Dialect, more = ADDRESS_FILTERS): (rules: JinjaRules) => Dialect {
  const made = new Map<JinjaRules, Dialect>();
  return (rules) => {
    const dialect = made.get(rules) ?? under(rules, stock, more);
    made.set(rules, dialect);
    return dialect;
  };
}

function under(rules: JinjaRules, stock: Dialect, more: typeof ADDRESS_FILTERS): Dialect {
  const filters = new Map([...stock.filters, ...Object.entries(more)]);
  for (const name of rules.lacksFilters) filters.delete(name);
  for (const [name, filter] of filters) {
    if (rules.passesUndefined && PASSING_UNDEFINED.has(name)) filters.set(name, passingUndefined(filter));
  }
  const width = rules.yamlTextWidth;
  if (width === undefined) return { ...stock, filters };
  const quote = (text: Value): string =>
    /[\n\r\t]/.test(str(text)) ? dumpYaml(text, { style: '"', width }).trimEnd() : repr(text);
  return { ...stock, filters, print: (value) => printable(value, quote) };
}

function passingUndefined(filter: Builtin<never>): Builtin<never> {
  const subjectOf = ([first]: Value[]): Value => (filter.varargs ? (first as Value[])[0] : first);
  return {
    ...filter,
    run: (context, ...args) => firstUndefined(subjectOf(args), new Set()) ?? filter.run(context, ...args),
  };
}

function firstUndefined(value: Value, seen: Set<Value>): Undefined | undefined {
  if (value instanceof Undefined) return value.strict ? value : undefined;
  const items = value instanceof Dict ? value.values() : itemsOf(value);
  if (!items || seen.has(value)) return undefined;
  seen.add(value);
  spend(items.length);
  for (const item of items) {
    const found = firstUndefined(item, seen);
    if (found) return found;
  }
  return undefined;
}
