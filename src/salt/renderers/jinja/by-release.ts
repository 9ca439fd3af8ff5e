/**
 * Makes the Jinja of 3007 into that of any release. A rule of the release is read only at the moment that it matters, and
 * never while compiling. So releases share their compiled templates, and each render that met no difference.
 */

import { spend } from '../../../base/limits.js';
import type { Dialect } from '../../../jinja/runtime/template.js';
import { Undefined } from '../../../jinja/undefined.js';
import { printable, repr, str } from '../../../semantics/operations/print.js';
import type { Builtin } from '../../../semantics/values/builtin.js';
import { Dict } from '../../../semantics/values/dict.js';
import type { Value } from '../../../semantics/values/object.js';
import { itemsOf } from '../../../semantics/values/types.js';
import { unwatched } from '../../../semantics/values/watch.js';
import { dumpYaml } from '../../../yaml/dump.js';
import type { RenderContext } from '../../context/render-context.js';
import { FILTERS_OF_SOME, type JinjaRules } from '../../releases/release.js';
import { ADDRESS_FILTERS } from './filters/addresses.js';
import { ITERTOOLS_FILTERS } from './filters/itertools.js';
import { LOAD_FILTERS } from './filters/load.js';

type Filter = Builtin<never>;

/** The filters that Salt wraps in `_handle_strict_undefined`. */
const PASSING_UNDEFINED = new Set([
  ...['yaml', 'json', 'tojson', 'xml', 'python', 'dict_to_sls_yaml_params'],
  ...Object.keys({ ...LOAD_FILTERS, ...ITERTOOLS_FILTERS }),
]);

/** Gives `stock` under each release's rules, and makes it once for each. */
export function byRelease(stock: Dialect, more = ADDRESS_FILTERS): (rules: JinjaRules) => Dialect {
  const all = new Map([...stock.filters, ...Object.entries(more)]);
  for (const [name, filter] of all) if (PASSING_UNDEFINED.has(name)) all.set(name, passingUndefined(filter));
  const made = new Map<JinjaRules, Dialect>();
  return (rules) => {
    const dialect = made.get(rules) ?? {
      ...stock,
      filters: new Filters(all, rules),
      print: printerOf(rules),
    };
    made.set(rules, dialect);
    return dialect;
  };
}

class Filters extends Map<string, Filter> {
  constructor(
    all: ReadonlyMap<string, Filter>,
    private readonly rules: JinjaRules,
  ) {
    super(all);
    for (const name of unwatched(() => rules.lacksFilters)) this.delete(name);
  }

  override get(name: string): Filter | undefined {
    const filter = super.get(name);
    // After a miss, the names of all the others are searched for a suggestion.
    if (!filter || FILTERS_OF_SOME.has(name)) void this.rules.lacksFilters;
    return filter;
  }

  override has(name: string): boolean {
    return this.get(name) !== undefined;
  }
}

function printerOf(rules: JinjaRules): Dialect['print'] {
  const quote = (text: Value): string => {
    const width = /[\n\r\t]/.test(str(text)) ? rules.yamlTextWidth : undefined;
    return width === undefined ? repr(text) : dumpYaml(text, { style: '"', width }).trimEnd();
  };
  return (value) => (typeof value === 'string' ? value : printable(value, quote));
}

function passingUndefined(filter: Filter): Filter {
  const subjectOf = (first: Value): Value => (filter.varargs ? (first as Value[])[0] : first);
  const run = (context: { minion: RenderContext }, first: Value, ...rest: Value[]): Value =>
    passedUndefined(context.minion, subjectOf(first)) ?? filter.run(context as never, first, ...rest);
  return { ...filter, run };
}

/** A check searches in every release, so that its render can serve them all. A plain render is spared that. */
function passedUndefined({ mode, release }: RenderContext, subject: Value): Undefined | undefined {
  if (typeof subject !== 'object' || (mode !== 'check' && !release.jinja.passesUndefined)) return undefined;
  const found = firstUndefined(subject, new Set());
  return found && release.jinja.passesUndefined ? found : undefined;
}

function firstUndefined(value: Value, seen: Set<Value>): Undefined | undefined {
  if (value instanceof Undefined) return value.strict ? value : undefined;
  const items = value instanceof Dict ? value.values() : itemsOf(value);
  if (!items || seen.has(value)) return undefined;
  seen.add(value);
  spend(items.length);
  for (const item of items) {
    const found = typeof item === 'object' && firstUndefined(item, seen);
    if (found) return found;
  }
  return undefined;
}
