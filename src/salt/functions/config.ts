import { say } from '../../base/message.js';
import { requireText } from '../../jinja/arguments.js';
import { fnmatch } from '../../semantics/library/fnmatch.js';
import { contains } from '../../semantics/operations/iterate.js';
import { str } from '../../semantics/operations/print.js';
import { truthy } from '../../semantics/operations/truth.js';
import { type Builtins, builtin } from '../../semantics/values/builtin.js';
import { deepCopy } from '../../semantics/values/copy.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import { fromPlain } from '../../semantics/values/plain.js';
import { itemsOf, textOf } from '../../semantics/values/types.js';
import type { Minion, Store } from '../context/minion.js';
import { requireDict } from '../data/arguments.js';
import { Deferred } from '../data/deferred.js';
import { merge } from '../data/merge.js';
import { follow, keyIn, stepsOf } from '../data/traverse.js';
import { orElse, orUnseen, sourceOf } from './lookup.js';

/** The config module's last resort. Shared by all requests, so values are copied on their way out. */
const DEFAULTS = fromPlain({
  'mongo.db': 'salt',
  'mongo.password': '',
  'mongo.port': 27017,
  'mongo.user': '',
  'redis.db': '0',
  'redis.host': 'salt',
  'redis.port': 6379,
  'test.foo': 'unconfigured',
  'ca.cert_base_path': '/etc/pki',
  'solr.cores': [],
  'solr.host': 'localhost',
  'solr.port': '8983',
  'solr.baseurl': '/solr',
  'solr.type': 'master',
  'solr.request_timeout': null,
  'solr.init_script': '/etc/rc.d/solr',
  'solr.dih.import_options': { clean: false, optimize: true, commit: true, verbose: false },
  'solr.backup_path': null,
  'solr.num_backups': 1,
  'poudriere.config': '/usr/local/etc/poudriere.conf',
  'poudriere.config_dir': '/usr/local/etc/poudriere.d',
  'ldap.uri': '',
  'ldap.server': 'localhost',
  'ldap.port': '389',
  'ldap.tls': false,
  'ldap.no_verify': false,
  'ldap.anonymous': true,
  'ldap.scope': 2,
  'ldap.attrs': null,
  'ldap.binddn': '',
  'ldap.bindpw': '',
  'hosts.file': '/etc/hosts',
  'aliases.file': '/etc/aliases',
  virt: { tunnel: false, images: '/srv/salt-images' },
  'docker.exec_driver': 'docker-exec',
  'docker.compare_container_networks': {
    static: ['Aliases', 'Links', 'IPAMConfig'],
    automatic: ['IPAddress', 'Gateway', 'GlobalIPv6Address', 'IPv6Gateway'],
  },
}) as Dict;

/** Where configuration is looked for. `master` is the pillar's key of that name. */
type Layer = Store | 'master';

const LAYERS: readonly Layer[] = ['opts', 'grains', 'pillar', 'master'];

/** The layers to search, given the `omit_*` flags in the order of LAYERS. */
function layersWithout(...omitted: (Value | undefined)[]): readonly Layer[] {
  if (omitted.every((flag) => flag === undefined)) return LAYERS;
  return LAYERS.filter((_, index) => !truthy(omitted[index] ?? false));
}

function dataOf(minion: Minion, layer: Layer): Value {
  return layer === 'master' ? orElse(minion.pillar.get('master'), new Dict()) : sourceOf(minion, layer);
}

function dictOf(minion: Minion, layer: Layer): Dict {
  return requireDict(dataOf(minion, layer), say`the pillar key master`);
}

function defaultAt(steps: Value[]): Value | undefined {
  const found = follow(DEFAULTS, steps);
  return found === undefined ? undefined : deepCopy(found);
}

/** An `sdb://profile/key` value stands for a query, if the profile is configured. */
function resolveSdb(minion: Minion, value: Value): Value {
  if (value instanceof Deferred) return minion.ask(value.fun, value.args);
  const name =
    typeof value === 'string' && value.startsWith('sdb://') && /^sdb:\/\/([^/]*)\/./s.exec(value)?.[1];
  if (typeof name !== 'string') return value;
  const profile = [minion.opts.get(name) ?? null, minion.pillar.get(name) ?? null].find(truthy);
  return profile !== undefined && contains(profile, 'driver') ? minion.ask('sdb.get', [value]) : value;
}

function firstFound(minion: Minion, steps: Value[], layers: readonly Layer[]): Value | undefined {
  for (const layer of layers) {
    if (layer !== 'master') minion.read(layer, steps);
    const found = follow(dataOf(minion, layer), steps);
    if (found !== undefined) return found;
  }
  return defaultAt(steps) ?? lackingIn(minion, layers, steps[0] ?? null);
}

/** For a key that no layer has. */
function lackingIn(minion: Minion, layers: readonly Layer[], key: Value): Value | undefined {
  if (!minion.takesUnknowns) return undefined;
  return layers.map((layer) => (layer === 'master' ? undefined : minion.lacking(layer, key))).find(Boolean);
}

/** Salt merges the layers whole. Only the path's first key can show in the result, so we merge just that. */
function mergedLayers(minion: Minion, steps: Value[], strategy: string): Value | undefined {
  const sliceOf = (layer: Dict): Dict => {
    const slice = new Dict();
    slice.unseen = layer.unseen;
    const key = keyIn(layer, steps[0] ?? null);
    if (key !== undefined) slice.adopt(layer, key, layer.get(key) as Value);
    return slice;
  };
  let merged = sliceOf(DEFAULTS);
  for (const layer of LAYERS.toReversed()) {
    if (layer !== 'master') minion.read(layer, steps);
    merged = merge(merged, sliceOf(dictOf(minion, layer)), strategy);
  }
  return follow(merged, steps);
}

/** A top-level key of one layer: `config.option` and `config.merge` follow no paths. */
function optionIn(minion: Minion, layer: Layer, name: Value): Value | undefined {
  if (layer !== 'master') minion.read(layer, [name]);
  const data = dataOf(minion, layer);
  return data instanceof Dict || contains(data, name) ? orUnseen(dictOf(minion, layer), name) : undefined;
}

function option(minion: Minion, name: Value, layers: readonly Layer[]): Value | undefined {
  for (const layer of layers) {
    const found = optionIn(minion, layer, name);
    if (found !== undefined) return found;
  }
  return DEFAULTS.has(name) ? defaultAt([name]) : lackingIn(minion, layers, name);
}

function optionsMatching(minion: Minion, pattern: string, layers: readonly Layer[]): Dict {
  const matches = new Dict();
  for (const layer of layers.toReversed()) {
    const options = dictOf(minion, layer);
    for (const name of options.keys()) {
      if (!fnmatch(requireText(name, say`a key matched by a wildcard`), pattern)) continue;
      matches.adopt(options, name, optionIn(minion, layer, name) as Value);
    }
  }
  DEFAULTS.each((value, name) => {
    if (!matches.has(name) && fnmatch(name as string, pattern)) matches.set(name, deepCopy(value));
  });
  return matches;
}

/** As in Salt's `config.merge`, the earlier layer's dict is written into the later one's. */
function combine(earlier: Value, later: Value): Value {
  if (earlier instanceof Dict && later instanceof Dict) return later.update(earlier);
  const [first, second] = [itemsOf(earlier), itemsOf(later)];
  return first && second ? [...first, ...second] : (earlier ?? later);
}

export const CONFIG_FUNCTIONS: Builtins<Minion> = {
  'config.get': builtin(
    'key, default?, delimiter?, merge?, omit_opts?, omit_pillar?, omit_master?, omit_grains?',
    (minion, key, fallback = '', delimiter = ':', strategy = null, noOpts, noPillar, noMaster, noGrains) => {
      const steps = stepsOf(key, delimiter);
      const found =
        strategy === null
          ? firstFound(minion, steps, layersWithout(noOpts, noGrains, noPillar, noMaster))
          : mergedLayers(minion, steps, str(strategy) === 'overwrite' ? 'overwrite' : 'recurse');
      return found === undefined ? fallback : orElse(resolveSdb(minion, found), fallback);
    },
  ),
  'config.option': builtin(
    'value, default?, omit_opts?, omit_grains?, omit_pillar?, omit_master?, omit_all?, wildcard?',
    (minion, name, fallback = null, noOpts, noGrains, noPillar, noMaster, none = false, wildcard = false) => {
      const layers = truthy(none) ? [] : layersWithout(noOpts, noGrains, noPillar, noMaster);
      if (!truthy(wildcard)) return orElse(option(minion, name, layers), fallback ?? '');
      const matches = optionsMatching(minion, requireText(name, say`the pattern`), layers);
      return matches.size > 0 ? matches : (fallback ?? matches);
    },
  ),
  'config.merge': builtin(
    'value, default?, omit_opts?, omit_master?, omit_pillar?',
    (minion, name, fallback = '', noOpts, noMaster, noPillar) => {
      const searched = layersWithout(noOpts, true, noPillar, noMaster);
      let merged: Value = null;
      for (const layer of ['opts', 'master', 'pillar'] as const) {
        if (!searched.includes(layer) || textOf(merged) !== undefined) continue;
        merged = combine(merged, optionIn(minion, layer, name) ?? null);
      }
      return merged ?? orElse(option(minion, name, []), fallback);
    },
  ),
  'config.items': builtin('', (minion) => minion.opts),
  'config.backup_mode': builtin('backup?', (minion, backup = '') =>
    truthy(backup) ? backup : orElse(option(minion, 'backup_mode', LAYERS), ''),
  ),
};
