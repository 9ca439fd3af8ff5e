import { Fault } from '../../base/fault.js';
import { say, term } from '../../base/message.js';
import { nearMatches } from '../../base/near.js';
import { Undefined } from '../../jinja/undefined.js';
import { toList } from '../../semantics/operations/iterate.js';
import { str } from '../../semantics/operations/print.js';
import { truthy } from '../../semantics/operations/truth.js';
import { type Builtin, type Builtins, builtin } from '../../semantics/values/builtin.js';
import { deepCopy } from '../../semantics/values/copy.js';
import { Dict } from '../../semantics/values/dict.js';
import { typeError } from '../../semantics/values/exceptions.js';
import { typeName, type Value } from '../../semantics/values/object.js';
import { Tuple, Unknown } from '../../semantics/values/types.js';
import type { Minion } from '../context/minion.js';
import type { RenderContext } from '../context/render-context.js';
import { requireDict } from '../data/arguments.js';
import { extended, update } from '../data/merge.js';
import { filterBy, lookUp, orElse, orUnseen } from './lookup.js';

function isSet(minion: Minion, option: string): boolean {
  return truthy(minion.opts.get(option) ?? false);
}

/** Salt compiles the pillar anew here. That is this pillar again, unless the arguments ask for another. */
function freshPillar(
  minion: Minion,
  pillarenv: Value,
  saltenv: Value,
  override: Value = null,
  cipher: Value = null,
): Value {
  const wanted = pillarenv ?? (isSet(minion, 'pillarenv_from_saltenv') ? saltenv : null);
  if (!truthy(override) && (wanted === null || wanted === minion.opts.get('pillarenv'))) {
    return deepCopy(minion.pillar);
  }
  const given = Dict.of({
    pillar: override ?? undefined,
    pillar_enc: cipher ?? undefined,
    pillarenv: wanted ?? undefined,
  });
  return minion.ask('pillar.items', [], given);
}

function pillarOf(minion: Minion, pillarenv: Value, saltenv: Value): Value {
  return pillarenv === null && saltenv === null ? minion.pillar : freshPillar(minion, pillarenv, saltenv);
}

function missingKey(minion: Minion, key: Value): Fault {
  const suggestions = nearMatches(str(key), minion.pillar.keys().map(str));
  return new Fault('runtime', say`Pillar key not found: ${str(key)}`, { exception: 'KeyError', suggestions });
}

const get = builtin<Minion>(
  'key, default?, merge?, merge_nested_lists?, delimiter?, pillarenv?, saltenv?',
  (
    minion,
    key,
    fallback: Value | undefined,
    merge = false,
    mergeLists = null,
    delimiter = ':',
    pillarenv = null,
    saltenv = null,
  ) => {
    // Salt compares the default with its NOT_SET marker, which is a use, even if the key exists.
    if (fallback instanceof Undefined && fallback.strict) fallback.fail();
    const found = lookUp(minion, 'pillar', key, delimiter, pillarOf(minion, pillarenv, saltenv));
    if (truthy(merge)) {
      if (fallback instanceof Dict && (found === undefined || found instanceof Dict)) {
        const lists = mergeLists === null ? isSet(minion, 'pillar_merge_lists') : truthy(mergeLists);
        return update(deepCopy(fallback), found ?? new Dict(), true, lists);
      }
      if (Array.isArray(fallback) && (found === undefined || Array.isArray(found))) {
        return extended(fallback, found ?? []);
      }
    }
    const isMissed = found === undefined && fallback === undefined;
    if (isMissed && isSet(minion, 'pillar_raise_on_missing')) throw missingKey(minion, key);
    return orElse(found, orElse(fallback, ''));
  },
);

const item = builtin<Minion>(
  '*args, default?, delimiter?, pillarenv?, saltenv?',
  (minion, keys: Value[], given: Value | undefined, delimiter = null, pillarenv = null, saltenv = null) => {
    const pillar = pillarOf(minion, pillarenv, saltenv);
    // A function of `**kwargs` can tell None from a default that was left out.
    const fallback = given === null && minion.release.ignoresPillarKeywords ? null : (given ?? '');
    const items = new Dict();
    for (const key of keys) {
      const found = lookUp(minion, 'pillar', key, delimiter ?? ':', pillar);
      items.adopt(minion.pillar, key, orElse(found, fallback));
    }
    return items;
  },
);

const items = builtin<Minion>(
  '*args, pillar?, pillar_enc?, pillarenv?, saltenv?',
  (minion, keys: Value[], override, cipher, pillarenv = null, saltenv = null) =>
    keys.length > 0
      ? item.run(minion, keys, '', null, pillarenv, saltenv)
      : freshPillar(minion, pillarenv, saltenv, override, cipher),
);

function obfuscate(value: Value): Value {
  if (value instanceof Dict) return value.copy(obfuscate);
  if (Array.isArray(value)) return value.map(obfuscate);
  if (value instanceof Tuple) return new Tuple(value.items.map(obfuscate));
  return value instanceof Unknown ? value : `<${typeName(value)}>`;
}

/** `salt.utils.secret.serial`. */
function masked(value: Value): Value {
  if (value instanceof Dict) return value.copy(masked);
  if (Array.isArray(value)) return value.map(masked);
  return typeof value === 'string' && value !== '' ? '**********' : value;
}

/** `salt.utils.secret.expose`, for a pillar that came from a master. A template's own default stays itself. */
function exposed({ opts, release }: Minion, value: Value, args: readonly Value[]): Value {
  const isContainer = value instanceof Dict || Array.isArray(value);
  return isContainer && !args.includes(value) && opts.get('file_client') !== 'local' && release.masksPillar
    ? deepCopy(value)
    : value;
}

/** `target` with the last argument that it has since 3008. `masks` is false where its result holds no values. */
function withUnmask(name: string, target: Builtin<RenderContext>, masks = true): Builtin<RenderContext> {
  const position = target.names.length + (target.varargs ? 1 : 0);
  const run = (minion: RenderContext, ...args: Value[]): Value => {
    const unmask: Value | undefined = args[position];
    if (unmask !== undefined && !minion.release.masksPillar)
      throw typeError(say`${term(name)}() has no argument 'unmask' in Salt ${term(minion.release.name)}`);
    const value = target.run(minion, ...args);
    const isMasked = masks && !truthy(unmask ?? (name === 'raw' || !minion.journal.masksPillar));
    return isMasked && minion.release.masksPillar ? masked(value) : exposed(minion, value, args);
  };
  return builtin(`${target.signature}, unmask?`, run, target.traits);
}

/** `target`, whose last argument is `unmask`, as a function of `**kwargs` in the releases where it is one. */
function withAnyKeyword(target: Builtin<RenderContext>): Builtin<RenderContext> {
  const position = target.names.length + 1;
  const run = (minion: RenderContext, ...args: Value[]): Value => {
    if (minion.release.ignoresPillarKeywords) return target.run(minion, ...args.slice(0, position - 1));
    const stray = (args[position] as Dict).firstKey();
    if (stray === undefined) return target.run(minion, ...args.slice(0, position));
    throw typeError(say`the function got an unexpected keyword argument '${str(stray)}'`);
  };
  return { ...builtin(`${target.signature}, **kwargs`, run, target.traits), signature: target.signature };
}

export const PILLAR_FUNCTIONS: Builtins<RenderContext> = {
  'pillar.get': withUnmask('get', get),
  'pillar.fetch': withUnmask('get', get),
  'pillar.item': withAnyKeyword(withUnmask('item', item)),
  'pillar.items': withAnyKeyword(withUnmask('items', items)),
  'pillar.data': withAnyKeyword(withUnmask('data', items)),
  'pillar.ls': withUnmask(
    'ls',
    builtin(items.signature, (minion, ...args) => toList(items.run(minion, ...args))),
    false,
  ),
  'pillar.obfuscate': withUnmask(
    'obfuscate',
    builtin(items.signature, (minion, ...args) => obfuscate(items.run(minion, ...args))),
    false,
  ),
  'pillar.raw': withUnmask(
    'raw',
    builtin('key?', (minion, key = null) => {
      if (!truthy(key)) return new Dict().update(minion.pillar);
      minion.read('pillar', [key]);
      return orElse(orUnseen(minion.pillar, key), new Dict());
    }),
  ),
  'pillar.keys': withUnmask(
    'keys',
    builtin('key, delimiter?', (minion, key, delimiter) => {
      const found = lookUp(minion, 'pillar', key, delimiter);
      if (found === undefined) throw missingKey(minion, key);
      if (found instanceof Unknown) return found;
      return requireDict(found, say`the pillar value at ${str(key)}`).keys();
    }),
    false,
  ),
  'pillar.filter_by': builtin(
    'lookup_dict, pillar, merge?, default?, base?',
    (minion, table, key, merge, fallback, base) =>
      filterBy(table, lookUp(minion, 'pillar', key), merge, fallback, base),
  ),
};
