import { Fault } from '../../base/fault.js';
import { spend } from '../../base/limits.js';
import { nearMatches } from '../../base/near.js';
import { Macro } from '../../jinja/runtime/macro.js';
import { TemplateModule } from '../../jinja/runtime/module.js';
import { Undefined } from '../../jinja/undefined.js';
import { Dict } from '../../semantics/values/dict.js';
import { PyObject, type Value } from '../../semantics/values/object.js';
import { itemsOf, Unknown } from '../../semantics/values/types.js';
import { originsOf } from '../analysis/origins.js';
import { mapJob } from '../context/jobs.js';
import { requireFile } from '../files/sls.js';
import { SaltEnvironment } from '../renderers/jinja/environment.js';
import type { Session } from '../session/session.js';
import { EXPLAIN, explained, explainMode, ORIGINS } from './explain.js';
import { operation } from './operation.js';
import { WEB } from './request-fields.js';
import { anything, flag, type Input, name } from './schema.js';

const FIELDS = {
  path: name('A map file, or a `.yaml` or `.json` file.'),
  'value?': name('The exported value to give. Absent: all of them.'),
  'from_sls?': name('Give what an import from this SLS would.'),
  'with_context?': flag('Whether the import is `with context`. Default: true.'),
  'explain?': EXPLAIN,
};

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
    'origins?': ORIGINS,
  },
  mode: explainMode,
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
    if (data instanceof Dict) return explained(data, input.explain);
    // A value with no keys of its own is explained under its name.
    return explained(data, input.explain, () => {
      const holder = new Dict();
      if (all instanceof Dict && name !== undefined) holder.adopt(all, name, data);
      return originsOf(holder);
    });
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
