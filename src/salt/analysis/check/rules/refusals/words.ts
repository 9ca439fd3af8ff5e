/** The arguments that take one of a few words. */
import { didYouMean, say, term } from '../../../../../base/message.js';
import { nearMatches } from '../../../../../base/near.js';
import { itemsOf } from '../../../../../semantics/values/types.js';
import { customModules } from '../../../../files/custom-modules.js';
import { knownStates } from '../../../../functions/known.js';
import type { State } from '../run.js';
import { creates } from './files.js';
import { guess, isNotNone, type Opening, oneOf, refuse, when, wordsOf } from './opening.js';

const SERIALIZERS = 'configparser json keyvalue msgpack plist python toml yaml yamlex'.split(' ');
const SWITCH = ['1', 'on', 'yes', 'true', '0', 'off', 'no', 'false'];

function serializer(key: string): Opening {
  return (state, context) => {
    const { release } = context;
    const name = state.text(key)?.toLowerCase();
    const shipped = SERIALIZERS.filter((one) => !release.lacksSerializers.includes(one));
    if (!name || shipped.includes(name) || knownStates(context).isDeclared(name)) return undefined;
    const trees = context.saltenvs().flatMap((saltenv) => context.tree(saltenv) ?? []);
    if (trees.some((tree) => customModules(tree, '_serializers/').length > 0)) return undefined;
    const near = nearMatches(name, shipped).map(term);
    const advice =
      near.length > 0 ? didYouMean(near) : say`; if the minions have it, list it in saltern.modules`;
    return { key, detail: say`Salt ${term(release.name)} has no serializer '${name}'${advice}` };
  };
}

function boolean(key: string): Opening {
  return refuse(
    key,
    say`${term(key)} must be True or False, without quotes`,
    (state) => state.chunk.has(key) && typeof state.get(key) !== 'boolean' && !state.isUnseen(state.get(key)),
  );
}

function hasMode(mode: string): (state: State) => boolean {
  return (state) => state.text('mode')?.toLowerCase() === mode;
}

function lacksAll(...keys: readonly string[]): (state: State) => boolean {
  return (state) => !keys.some((key) => isNotNone(state, key));
}

const cygwin = [oneOf('cyg_arch', ['x86', 'x86_64'])];

export const WORD_REFUSALS: Record<string, readonly Opening[]> = {
  'file.directory': [
    when(
      (state) => Array.isArray(state.get('recurse')),
      wordsOf('recurse', ['user', 'group', 'mode', 'ignore_files', 'ignore_dirs', 'silent']),
    ),
    refuse('recurse', say`recurse takes 'ignore_files' or 'ignore_dirs', but not both`, (state) =>
      ['ignore_files', 'ignore_dirs'].every((word) => itemsOf(state.get('recurse'))?.includes(word)),
    ),
  ],
  'file.serialize': ['serializer', 'formatter'].map((key) => when(creates, serializer(key))),
  'file.line': [
    when(
      hasMode('insert'),
      refuse(
        'mode',
        say`mode: insert needs 'location', 'before' or 'after'`,
        lacksAll('location', 'before', 'after'),
      ),
    ),
    when(
      hasMode('ensure'),
      refuse('mode', say`mode: ensure needs 'before' or 'after'`, lacksAll('before', 'after')),
    ),
    // With any other word, Salt inserts nothing and reports success.
    when(hasMode('insert'), guess(wordsOf('location', ['start', 'end']))),
  ],
  // Salt falls back on the default for these, and may then delete other files than were meant.
  'file.tidied': [
    oneOf('time_comparison', ['atime', 'ctime', 'mtime']),
    oneOf('age_size_logical_operator', ['and', 'or']),
    oneOf('age_size_only', ['age', 'size']),
  ].map(guess),
  'salt.state': [
    refuse(
      'state',
      say`salt.state needs 'sls', 'top' or 'highstate: True'`,
      (state) => !['sls', 'top', 'highstate'].some((key) => state.isSet(key)),
    ),
    refuse('allow_fail', say`allow_fail must be a whole number`, (state) =>
      /[^\d\s_+-]/.test(state.text('allow_fail') ?? ''),
    ),
    boolean('concurrent'),
  ],
  'pkg.uptodate': [boolean('refresh')],
  'selinux.boolean': [oneOf('value', SWITCH)],
  'selinux.module': [oneOf('module_state', [...SWITCH, 'enabled', 'disabled'])],
  'openvswitch_port.present': [oneOf('tunnel_type', ['vlan', 'vxlan', 'gre'])],
  'lgpo.set': [oneOf('policy_class', ['machine', 'computer', 'user', 'both'])],
  'powercfg.set_timeout': [
    oneOf('name', ['monitor', 'disk', 'standby', 'hibernate']),
    oneOf('power', ['ac', 'dc']),
  ],
  'cyg.installed': cygwin,
  'cyg.removed': cygwin,
  'cyg.updated': cygwin,
};
