import { say } from '../../base/message.js';
import { iterate } from '../../semantics/operations/iterate.js';
import { repr, str } from '../../semantics/operations/print.js';
import { truthy } from '../../semantics/operations/truth.js';
import { type Builtin, type Builtins, builtin, invoke } from '../../semantics/values/builtin.js';
import { deepCopy } from '../../semantics/values/copy.js';
import { Dict } from '../../semantics/values/dict.js';
import { isPyError, pyError } from '../../semantics/values/exceptions.js';
import type { Value } from '../../semantics/values/object.js';
import type { Minion } from '../context/minion.js';
import { requireDict } from '../data/arguments.js';
import { update } from '../data/merge.js';
import { MATCHERS } from '../match/matchers.js';
import type { Matcher } from '../match/target.js';

/** Salt's match module turns every exception of a matcher into False. */
function attempt(matcher: Matcher, minion: Minion, target: Value, id: Value, delimiter?: string): Value {
  try {
    return matcher({ minion, id: (id !== null && str(id)) || undefined }, target, delimiter);
  } catch (error) {
    if (isPyError(error)) return false;
    throw error;
  }
}

function onId(matcher: Matcher): Builtin<Minion> {
  return builtin('tgt, minion_id?', (minion: Minion, target, id = null) =>
    attempt(matcher, minion, target, id),
  );
}

function onData(matcher: Matcher): Builtin<Minion> {
  return builtin('tgt, delimiter?', (minion: Minion, target, delimiter = ':') =>
    attempt(matcher, minion, target, null, str(delimiter)),
  );
}

/** The test of `filter_by` and `search_by`, which look `tgt_type` up by its Python name: `list_` for `list`. */
function fits(minion: Minion, type: Value, target: Value, id: Value): boolean {
  const name = `match.${type === 'list_' ? 'list' : str(type)}`;
  if (type === 'list' || !Object.hasOwn(SIMPLE, name)) throw pyError('KeyError', say`${repr(type)}`);
  return truthy(invoke(name, SIMPLE[name], minion, truthy(id) ? [target, id] : [target]));
}

const SIMPLE: Builtins<Minion> = {
  // match.compound('web* and G@os:Debian')
  'match.compound': onId(MATCHERS.compound),
  // match.glob('web*')
  'match.glob': onId(MATCHERS.glob),
  // match.list('web1,web2')
  'match.list': onId(MATCHERS.list),
  // match.pcre('web\d+')
  'match.pcre': onId(MATCHERS.pcre),
  // match.grain('os:Deb*')
  'match.grain': onData(MATCHERS.grain),
  // match.grain_pcre('os:(Debian|Ubuntu)')
  'match.grain_pcre': onData(MATCHERS.grain_pcre),
  // match.pillar('roles:web')
  'match.pillar': onData(MATCHERS.pillar),
  // match.pillar_pcre('roles:w.b')
  'match.pillar_pcre': onData(MATCHERS.pillar_pcre),
  // match.ipcidr('192.0.2.0/24')
  'match.ipcidr': builtin('tgt', (minion: Minion, target) => attempt(MATCHERS.ipcidr, minion, target, null)),
};

export const MATCH_FUNCTIONS: Builtins<Minion> = {
  ...SIMPLE,
  // match.filter_by({'web*': 80, 'default': 22})
  'match.filter_by': builtin(
    'lookup, tgt_type?, minion_id?, merge?, merge_lists?, default?',
    (
      minion: Minion,
      lookup,
      type = 'compound',
      id = null,
      merge = null,
      lists = false,
      fallback = 'default',
    ) => {
      const table = requireDict(lookup, say`the lookup`);
      const entry = table.entries().find(([target]) => fits(minion, type, target, id));
      if (!entry) return table.get(fallback) ?? null;
      const [, value] = entry;
      if (!truthy(merge)) return value;
      if (!(merge instanceof Dict)) throw pyError('SaltException', say`merge must be a dict`);
      return value === null ? merge : update(value, deepCopy(merge), true, truthy(lists));
    },
  ),
  // match.search_by({'web': ['web*', 'proxy*']})
  'match.search_by': builtin(
    'lookup, tgt_type?, minion_id?',
    (minion: Minion, lookup, type = 'compound', id = null) => {
      const keys: Value[] = [];
      requireDict(lookup, say`the lookup`).each((targets, key) => {
        for (const target of iterate(targets)) if (fits(minion, type, target, id)) keys.push(key);
      });
      return keys.length > 0 ? keys : null;
    },
  ),
};
