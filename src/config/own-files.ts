import type { Guarded } from '../roots/guards.js';
import { everyIncluded } from './includes.js';
import type { Config } from './load.js';
import { SETTINGS, type Settings } from './settings.js';

const SECRET = ['tokens_file', 'tls.key'];
/** The certificate is public, and no walk enters the cache. */
const UNGUARDED = ['tls.cert', 'cache_dir'];

/**
 * The files that the server was set up with, which a root may happen to hold. Any setting that names a file is
 * among them, so that a new one cannot be forgotten: unless it is a credential, it is guarded as the pillar is.
 */
export function ownFiles({ settings, file, masterOpts, roots }: Config): Guarded[] {
  const secret = (what: string, path: string | undefined): Guarded[] =>
    path ? [{ what, path, guard: 'secret' }] : [];
  const named = Object.entries(SETTINGS).flatMap(([what, { unit }]): Guarded[] => {
    const path = settings[what as keyof Settings];
    if (unit !== 'path' || typeof path !== 'string' || UNGUARDED.includes(what)) return [];
    return [{ what, path, guard: SECRET.includes(what) ? 'secret' : 'pillar' }];
  });
  const configs = file === undefined ? [] : [file, ...everyIncluded(file, masterOpts !== undefined)];
  const remotes = [...roots.gitfsRemotes, ...roots.extPillar.flatMap((entry) => entry.remotes)];
  return [
    ...configs.flatMap((path) => secret('a config file', path)),
    ...named,
    ...secret('gpg_keydir', roots.keyFolder),
    ...remotes.flatMap(({ name, address }) => secret(`the privkey of ${name}`, address.privkey)),
  ];
}
