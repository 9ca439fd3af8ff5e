import { Fault } from '../base/fault.js';
import { OWN_KINDS } from '../roots/ext-pillar.js';
import { repr } from '../semantics/operations/print.js';
import { Dict } from '../semantics/values/dict.js';
import type { Value } from '../semantics/values/object.js';
import { itemsOf } from '../semantics/values/types.js';
import { RENDER_KEYS, ROOTS_KEY } from './master.js';

const OTHER_USED_KEYS = ['saltern', 'failhard'];

/** Salt looks an `sdb://` value up as it starts. We cannot, so one in a key that we use fails with `bad_request`. */
export function refuseSdb(master: Dict): void {
  const entries = itemsOf(master.get('ext_pillar'))?.filter((entry) => entry instanceof Dict);
  const usesGitfs =
    master.has('gitfs_remotes') && repr(master.get('fileserver_backend') ?? 'git').includes('git');
  const isUsed = (key: string): boolean => {
    if (key.startsWith('gitfs_')) return usesGitfs;
    if (key.startsWith('git_pillar_')) return entries?.some((entry) => entry.has('git')) ?? false;
    return RENDER_KEYS.has(key) || ROOTS_KEY.test(key) || OTHER_USED_KEYS.includes(key);
  };
  const ownEntries = entries?.flatMap((entry) => OWN_KINDS.map((name) => entry.get(name) ?? null));
  master.each((value, key) => {
    if (typeof key !== 'string' || !isUsed(key)) return;
    if (!holdsSdb(key === 'ext_pillar' ? (ownEntries ?? value) : value)) return;
    const instead = key === 'saltern' ? 'a SALTERN_ variable' : `the variable SALTERN_${key.toUpperCase()}`;
    throw new Fault(
      'bad_request',
      `${key} has an sdb:// value, which only Salt can look up: write the value itself, or give it in ${instead}`,
    );
  });
}

function holdsSdb(value: Value): boolean {
  if (typeof value === 'string') return value.startsWith('sdb://');
  return (value instanceof Dict ? value.values() : itemsOf(value))?.some(holdsSdb) ?? false;
}
