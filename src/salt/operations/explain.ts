/** The field `explain`, which `/map`, `/pillar` and `/top` share. */
import { Fault } from '../../base/fault.js';
import { nearMatches } from '../../base/near.js';
import { str } from '../../semantics/operations/print.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import { originsOf } from '../analysis/origins.js';
import type { Mode } from '../context/render-context.js';
import { follow } from '../data/traverse.js';
import { PLACE_FIELDS } from './reply-fields.js';
import { choice, either, flag, listOf, mappingOf, name, named, record, text } from './schema.js';

export const EXPLAIN = either(
  [flag(), name('A colon path, such as `service:name`.')],
  'Adds `origins`: what set each key, and what that overrode. With a path, `data` and `origins` are those of that key.',
);

const ORIGIN = named(
  'Origin',
  record({
    source: choice(['file', 'pillar', 'grains', 'opts']),
    ...PLACE_FIELDS,
    'key?': text('The colon path in the pillar, the grains or the opts.'),
    'overrode?': listOf(named('Origin'), 'What it replaced, the latest first.'),
  }),
);

export const ORIGINS = mappingOf(ORIGIN, 'With `explain`: what set each key, by its colon path.');

export function explainMode({ explain }: { readonly explain?: boolean | string }): Mode {
  return explain ? 'explain' : 'plain';
}

/** `data` with its `origins`, or only the part that a path names. Fails with `not_found` for a path that leads nowhere. */
export function explained(
  data: Value,
  explain: boolean | string | undefined,
  origins = (): Dict => (data instanceof Dict ? originsOf(data) : new Dict()),
): { data: Value; origins?: Dict } {
  if (typeof explain !== 'string') return { data, origins: explain ? origins() : undefined };
  const part = requirePath(data, explain.split(':'));
  const all = origins();
  const under = all.entries().filter(([path]) => `${path}:`.startsWith(`${explain}:`));
  // The items of a list have no origins of their own.
  const above = all.entries().findLast(([path]) => explain.startsWith(`${path}:`));
  return { data: part, origins: Dict.from(under.length > 0 || !above ? under : [above]) };
}

function requirePath(data: Value, steps: readonly string[]): Value {
  return steps.reduce((parent: Value, step, depth) => {
    const found = follow(parent, [step]);
    if (found !== undefined) return found;
    const keys = parent instanceof Dict ? parent.keys().map((key) => str(key)) : [];
    const suggestions = nearMatches(step, keys).map((key) => [...steps.slice(0, depth), key].join(':'));
    const path = steps.slice(0, depth + 1).join(':');
    throw new Fault('not_found', `there is no key '${path}' to explain`, { suggestions });
  }, data);
}
