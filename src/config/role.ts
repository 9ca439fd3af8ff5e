/**
 * The two readings of a config file. As a `minion`'s, which is masterless, its honoured keys hold for pillar and
 * states alike. As a `master`'s, the pillar has all its keys, and the states only those that a master sends.
 */
import { existsSync } from 'node:fs';
import { leadingWord } from '../roots/git/config.js';
import { truthy } from '../semantics/operations/truth.js';
import { Dict } from '../semantics/values/dict.js';
import type { Value } from '../semantics/values/object.js';
import { includedFiles } from './includes.js';
import { RENDER_KEYS, ROOTS_KEY } from './master.js';

const DEFAULT_FILE_ROOTS = ['/srv/salt', '/srv/spm/salt'];
const DEFAULT_PILLAR_ROOTS = ['/srv/pillar', '/srv/spm/pillar'];

/** What `_master_opts` gives a minion, with the master's defaults. The list of saltenvs is added by each render. */
const SENT = Dict.of({
  renderer: 'jinja|yaml',
  failhard: false,
  state_top: 'top.sls',
  state_top_saltenv: null,
  nodegroups: new Dict(),
  state_auto_order: true,
  top_file_merging_strategy: 'merge',
  env_order: [],
  default_top: 'base',
  state_events: false,
  state_aggregate: false,
  jinja_env: new Dict(),
  jinja_sls_env: new Dict(),
  jinja_lstrip_blocks: false,
  jinja_trim_blocks: false,
});

/** The keys that change a state file's result in a minion's config, and never leave a master's. */
export const NOT_SENT = [
  'allow_undefined',
  'disabled_requisites',
  'lock_saltenv',
  'master_tops_first',
  'pillar_merge_lists',
  'pillar_raise_on_missing',
  'pillar_source_merging_strategy',
  'renderer_blacklist',
  'renderer_whitelist',
  'saltenv',
];

const MOST_KEYS_NAMED = 5;

/** Sets what a master assumes where its config is silent. A default folder that does not exist is left out. */
export function addMasterDefaults(master: Dict): void {
  const isUnset = (key: string): boolean => (master.get(key) ?? null) === null;
  if (isUnset('fileserver_backend')) master.set('fileserver_backend', ['roots']);
  const [files, pillar] = [DEFAULT_FILE_ROOTS, DEFAULT_PILLAR_ROOTS].map((all) => all.filter(existsSync));
  // With nothing else to serve, the missing folder must be reported.
  if (files.length === 0 && isUnset('gitfs_remotes')) files.push(DEFAULT_FILE_ROOTS[0]);
  if (isUnset('file_roots')) master.set('file_roots', Dict.of({ base: files }));
  if (isUnset('pillar_roots') && pillar.length > 0) master.set('pillar_roots', Dict.of({ base: pillar }));
  appendDomain(master);
  const groups = master.get('nodegroups');
  if (Array.isArray(groups) && groups.every((group) => group instanceof Dict))
    master.set('nodegroups', Dict.from(groups.flatMap((group) => group.entries())));
}

function appendDomain(master: Dict): void {
  const [id, domain] = [master.get('id'), master.get('append_domain')];
  if (typeof id !== 'string' || typeof domain !== 'string') return;
  if (!id.endsWith(domain) && !id.endsWith('.')) master.set('id', `${id}.${domain}`);
}

/** The options that a minion takes from this master for its states. */
export function sentToMinions(master: Dict): Dict {
  const opts = Dict.from(SENT.entries().map(([key, fallback]) => [key, master.get(key) ?? fallback]));
  return opts.set('state_top', `salt://${(opts.get('state_top') as string).replace(/^salt:\/\/|^\//, '')}`);
}

/** The master's options for its pillar: all but our own settings, the key folder and the logins of repositories. */
export function masterOptsOf(master: Dict): Dict {
  const opts = new Dict();
  master.each((value, key) => {
    const name = String(key);
    const repository = /^(?:gitfs|git_pillar|winrepo|hgfs|svnfs)_(.+)/.exec(name);
    if (/^(saltern(\.|$)|gpg_keydir$)/.test(name) || LOGIN.test(repository?.[1] ?? '')) return;
    if (value === null && RENDER_KEYS.has(name)) return;
    const isEntries = name === 'ext_pillar' && Array.isArray(value);
    opts.set(key, repository ? withoutLogins(value) : isEntries ? value.map(withoutGitLogins) : value);
  });
  return opts;
}

const LOGIN = /^(user|password|passphrase|privkey|pubkey)$/;

function withoutGitLogins(entry: Value): Value {
  return entry instanceof Dict && entry.has('git') ? withoutLogins(entry) : entry;
}

/** A copy of a list of remotes. A login may stand in a remote's parameters, or in its URL. */
function withoutLogins(value: Value): Value {
  if (typeof value === 'string') return value.replace(/(?<=:\/\/)(?:\S*@)?([^?\s]*)\S*/, '$1');
  if (Array.isArray(value)) return value.map(withoutLogins);
  if (!(value instanceof Dict)) return value;
  const kept = value.entries().filter(([key]) => !LOGIN.test(String(key)));
  return Dict.from(kept.map(([key, item]) => [withoutLogins(key), withoutLogins(item)]));
}

/** For a file that does not say whose it is: a note of how a master would read it otherwise, if it would. */
export function otherReading(config: Dict, file: string): string[] {
  const has = (key: string): boolean => truthy(config.get(key) ?? null);
  const notSent = NOT_SENT.filter(has);
  const others = config
    .keys()
    .map(String)
    .filter((key) => !(RENDER_KEYS.has(key) || ROOTS_KEY.test(key) || /^(saltern|include$)/.test(key)));
  const named = others.slice(0, MOST_KEYS_NAMED).map(leadingWord).join(', ');
  const differences = [
    includedFiles(config, file).flat().length > 0 && 'read the files that it includes',
    has('gitfs_remotes') &&
      !has('fileserver_backend') &&
      'not serve gitfs_remotes without fileserver_backend',
    !has('file_roots') &&
      !has('gitfs_remotes') &&
      existsSync(DEFAULT_FILE_ROOTS[0]) &&
      'serve its default file_roots',
    !has('pillar_roots') && existsSync(DEFAULT_PILLAR_ROOTS[0]) && 'use its default pillar_roots',
    notSent.length > 0 && `not apply ${notSent.join(', ')} to state files`,
    others.length > 0 &&
      (has('pillar_roots') || has('ext_pillar')) &&
      `show ${named}${others.length > MOST_KEYS_NAMED ? ' and more' : ''} to pillar files`,
  ].filter(Boolean);
  if (differences.length === 0) return [];
  return [
    `the config is read as a masterless minion's. A master would ${differences.join('; and would ')}. ` +
      'Choose with --master, or set saltern.role to master or minion',
  ];
}
