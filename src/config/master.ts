import { existsSync } from 'node:fs';
import { truthy } from '../semantics/operations/truth.js';
import type { Dict } from '../semantics/values/dict.js';
import type { Shape } from './shape.js';

const TEXT: Shape = { type: 'string' };
const FLAG: Shape = { type: 'boolean' };
const MAPPING: Shape = { type: 'object' };
const NAMES: Shape = { type: 'array', items: TEXT };
const TEXTS: Shape = { anyOf: [TEXT, NAMES] };

/** The master keys that a render sees in `opts`. */
export const RENDER_KEYS: ReadonlyMap<string, Shape> = new Map(
  Object.entries({
    nodegroups: MAPPING,
    mine_get: MAPPING,
    renderer: TEXT,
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

/** Keys that change a result once they are set, and that we don't honour. */
const UNHONOURED_KEYS = [
  'master_tops',
  'external_nodes',
  'pillar_opts',
  'state_aggregate',
  'yaml_utf8',
  'renderer_whitelist',
  'renderer_blacklist',
  'saltenv',
  'lock_saltenv',
  'range_server',
];

/** `unread` is the path of a config whose includes are not read. Many masters keep their roots in `master.d`. */
export function unhonouredKeys(master: Dict, unread: string | undefined): string[] {
  const known = unread === undefined ? UNHONOURED_KEYS : [...UNHONOURED_KEYS, 'include'];
  const keys = known.filter((key) => truthy(master.get(key) ?? null));
  const hasIncludes = unread !== undefined && existsSync(`${unread}.d`);
  return hasIncludes ? [...keys, 'default_include (master.d is not read)'] : keys;
}
