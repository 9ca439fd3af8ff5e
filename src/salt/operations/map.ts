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
import type { Operation } from '../session/session.js';

/** `POST /map`: a map's values as an SLS would import them. */
export const map: Operation = (session) => {
  const { saltenv } = session;
  const file = requireFile(session.requireTree(saltenv), session.text('path') ?? '', saltenv);
  const job = mapJob(session, {
    saltenv,
    file,
    context: session.dict('context'),
    fromSls: session.text('from_sls'),
  });
  const environment = new SaltEnvironment(session, job);
  const format = /\.(yaml|yml|json)$/.exec(file.path)?.[1];
  const name = session.text('value');

  return environment.importAlone(file.path, session.fields.get('with_context') !== false, (module) => {
    const all = format
      ? environment.callFilter(format === 'json' ? 'load_json' : 'load_yaml', module, [])
      : dataExportedBy(module, name);
    const data = name === undefined ? all : pick(all, name, file.path);
    requireDefined(data);
    if (session.mode !== 'explain') return Dict.of({ data });
    // A value with no keys of its own is explained under its name.
    const explained = data instanceof Dict ? data : new Dict();
    if (explained !== data && all instanceof Dict && name !== undefined) explained.adopt(all, name, data);
    return Dict.of({ data, origins: originsOf(explained) });
  });
};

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
