import { Fault } from '../../base/fault.js';
import { spend } from '../../base/limits.js';
import { nearMatches } from '../../base/near.js';
import { Macro } from '../../jinja/runtime/macro.js';
import { TemplateModule } from '../../jinja/runtime/module.js';
import { Undefined } from '../../jinja/undefined.js';
import { Dict } from '../../python/values/dict.js';
import { PyObject, type Value } from '../../python/values/object.js';
import { itemsOf, Unknown } from '../../python/values/types.js';
import { originsOf } from '../analysis/origins.js';
import { mapJob } from '../context/jobs.js';
import { requireFile } from '../files/sls.js';
import { SaltEnvironment } from '../renderers/jinja/environment.js';
import type { Session } from '../session/session.js';
import { operation } from './operation.js';
import { PLACE_FIELDS } from './reply-fields.js';
import { WEB } from './request-fields.js';
import {
  anything,
  choice,
  flag,
  type Input,
  listOf,
  mappingOf,
  name,
  named,
  record,
  text,
} from './schema.js';

const FIELDS = {
  path: name('A map file, or a `.yaml` or `.json` file.'),
  'value?': name('The exported value to give. Absent: all of them.'),
  'from_sls?': name('Give what an import from this SLS would.'),
  'with_context?': flag('Whether the import is `with context`. Default: true.'),
  'explain?': flag('Adds `origins`: what set each key, and what that overrode.'),
};

const ORIGIN = named(
  'Origin',
  record({
    source: choice(['file', 'pillar', 'grains', 'opts']),
    ...PLACE_FIELDS,
    'key?': text('The colon path in the pillar, the grains or the opts.'),
    'overrode?': listOf(named('Origin'), 'What it replaced, the latest first.'),
  }),
);

export const map = operation({
  tag: 'Templates',
  summary: 'Give the values of a map file',
  examples: {
    'One value': { path: 'chrony/map.jinja', value: 'chrony', ...WEB },
    'Where each key came from': { path: 'chrony/map.jinja', value: 'chrony', explain: true, ...WEB },
  },
  request: FIELDS,
  reply: {
    data: anything('The value, or all exported values by name.'),
    'origins?': mappingOf(ORIGIN, 'With `explain`: what set each key, by its colon path.'),
  },
  mode: ({ explain }) => (explain ? 'explain' : 'plain'),
  run: importMap,
});

/** A map's values as an SLS would import them. */
function importMap(session: Session, input: Input<typeof FIELDS>): { data: Value; origins?: Dict } {
  const { path, value: name, from_sls: fromSls, with_context: withContext = true } = input;
  const { saltenv } = session;
  const file = requireFile(session.requireTree(saltenv), path, saltenv);
  const job = mapJob(session, { saltenv, file, fromSls });
  const environment = new SaltEnvironment(session, job);
  const format = /\.(yaml|yml|json)$/.exec(file.path)?.[1];

  return environment.importAlone(file.path, withContext, (module) => {
    const all = format
      ? environment.callFilter(format === 'json' ? 'load_json' : 'load_yaml', module, [])
      : dataExportedBy(module, name);
    const data = name === undefined ? all : pick(all, name, file.path);
    requireDefined(data);
    if (session.mode !== 'explain') return { data };
    // A value with no keys of its own is explained under its name.
    const explained = data instanceof Dict ? data : new Dict();
    if (explained !== data && all instanceof Dict && name !== undefined) explained.adopt(all, name, data);
    return { data, origins: originsOf(explained) };
  });
}

/** Macros, modules and functions are exported too, but they are no values. */
function dataExportedBy(module: TemplateModule, wanted: string | undefined): Dict {
  const exports = module.exports();
  for (const [name, value] of exports.entries()) {
    const isCode =
      value instanceof TemplateModule ||
      (value instanceof PyObject && value.call && !(value instanceof Unknown));
    if (!isCode) continue;
    if (name === wanted && value instanceof Macro)
      throw new Fault('not_found', `'${wanted}' is a macro, not a value`);
    if (name !== wanted) exports.delete(name);
  }
  return exports;
}

function pick(all: Value, name: string, path: string): Value {
  const value = all instanceof Dict ? all.get(name) : undefined;
  if (value !== undefined) return value;
  const names = all instanceof Dict ? all.keys().filter((key) => typeof key === 'string') : [];
  const detail = `${path} has no value '${name}'; it has ${names.slice(0, 20).join(', ') || 'none'}`;
  throw new Fault('not_found', detail, { suggestions: nearMatches(name, names) });
}

/** An undefined value deep in a map would otherwise fail only in the reply's encoder, with no place. */
function requireDefined(value: Value): void {
  spend(1);
  if (value instanceof Undefined && value.strict) value.fail();
  for (const item of value instanceof Dict ? value.values() : (itemsOf(value) ?? [])) requireDefined(item);
}
