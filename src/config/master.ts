import { existsSync } from 'node:fs';
import { Fault } from '../base/fault.js';
import { leadingWord } from '../roots/git/config.js';
import { truthy } from '../semantics/operations/truth.js';
import { Dict } from '../semantics/values/dict.js';
import type { Shape } from './shape.js';

const TEXT: Shape = { type: 'string' };
const FLAG: Shape = { type: 'boolean' };
const MAPPING: Shape = { type: 'object' };
const NAMES: Shape = { type: 'array', items: TEXT };
const TEXTS: Shape = { anyOf: [TEXT, NAMES] };

/** The master keys that a render sees in `opts`, each with the shape that Salt's manual gives it. */
export const RENDER_KEYS: ReadonlyMap<string, Shape> = new Map(
  Object.entries({
    nodegroups: MAPPING,
    mine_get: MAPPING,
    minion_data_cache: FLAG,
    enforce_mine_cache: FLAG,
    range_server: TEXT,
    // Its paths only tell which files of the roots are reactors. None is opened.
    reactor: { anyOf: [TEXT, { type: 'array' }] },
    saltenv: TEXT,
    environment: TEXT,
    lock_saltenv: FLAG,
    renderer: TEXT,
    renderer_whitelist: NAMES,
    renderer_blacklist: NAMES,
    use_yamlloader_old: FLAG,
    stateconf_end_marker: TEXT,
    stateconf_start_state: TEXT,
    stateconf_goal_state: TEXT,
    stateconf_state_func: TEXT,
    jinja_env: MAPPING,
    jinja_sls_env: MAPPING,
    jinja_trim_blocks: FLAG,
    jinja_lstrip_blocks: FLAG,
    allow_undefined: FLAG,
    state_top: TEXT,
    state_top_saltenv: TEXT,
    state_auto_order: FLAG,
    top_file_merging_strategy: { type: 'string', enum: ['merge', 'same', 'merge_all'] },
    env_order: NAMES,
    default_top: TEXT,
    disabled_requisites: TEXTS,
    pillarenv: TEXT,
    pillarenv_from_saltenv: FLAG,
    pillar_source_merging_strategy: TEXT,
    pillar_merge_lists: FLAG,
    pillar_includes_override_sls: FLAG,
    pillar_raise_on_missing: FLAG,
    pillar_opts: FLAG,
    ext_pillar_first: FLAG,
    master_tops_first: FLAG,
    exclude_ext_pillar: TEXTS,
    decrypt_pillar: { anyOf: [MAPPING, { type: 'array' }] },
    decrypt_pillar_delimiter: { type: 'string', minLength: 1 },
    decrypt_pillar_default: TEXT,
    decrypt_pillar_renderers: NAMES,
    gpg_decrypt_must_succeed: FLAG,
  } satisfies Record<string, Shape>),
);

/** The master keys that roots/ reads and checks. */
export const ROOTS_KEY =
  /^(file_roots|pillar_roots|ext_pillar|gpg_keydir|(file_ignore|fileserver|gitfs|git_pillar)_\w+)$/;

/** How a variable gives one of those keys. What is not named here is text, so that a password stays as it is. */
export function shapeOfRootsKey(key: string): Shape {
  if (/^file_ignore_|_(backend|whitelist|blacklist|ref_types|refspecs)$/.test(key)) return TEXTS;
  if (/_(ssl_verify|insecure_auth|mapping|includes|\w+symlinks)$/.test(key)) return FLAG;
  return /^ext_pillar$|_(roots|remotes|saltenv|update_interval)$/.test(key) ? {} : TEXT;
}

/** Options of a minion that a master heeds too as it compiles the pillar, and that we cannot follow there. */
const REFUSED_ON_A_MASTER = ['pillar', 'disable_modules', 'whitelist_modules', 'providers'];

/** Fails with `bad_request` for a master's key that would change the pillar. */
export function refuseUnfollowed(master: Dict): void {
  const key = REFUSED_ON_A_MASTER.find((name) => truthy(master.get(name) ?? null));
  if (key === undefined) return;
  const detail = `"${key}" changes how a master compiles the pillar, and is not supported: use a config without it`;
  throw new Fault('bad_request', detail);
}

/** Only the names reach a render, since the arguments may hold credentials. */
export function masterTopsOf(master: Dict): string[] {
  const tops = master.get('master_tops') ?? null;
  if (tops instanceof Dict) return tops.keys().map((name) => leadingWord(String(name)));
  if (truthy(tops)) throw new Fault('bad_request', '"master_tops" must be a mapping');
  return [];
}

/** `unread` is the path of a config whose includes are not read. Many masters keep their roots in `master.d`. */
export function unhonouredKeys(master: Dict, unread: string | undefined): string[] {
  const known = unread === undefined ? ['master_tops'] : ['master_tops', 'include'];
  const keys = known.filter((key) => truthy(master.get(key) ?? null));
  const hasIncludes = unread !== undefined && existsSync(`${unread}.d`);
  return hasIncludes ? [...keys, 'default_include (master.d is not read)'] : keys;
}
