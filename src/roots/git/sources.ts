import { isExposed } from '../exposure.js';
import { ANY_ENV, type Layer } from '../manifest.js';
import type { BackendRoots } from '../source.js';
import type { GitfsRemote, GitPillarRemote } from './config.js';
import { gitfsChoice } from './plan.js';
import type { GitRemote } from './remote.js';

function layersOf(
  { loaded }: GitRemote<GitfsRemote> | GitRemote<GitPillarRemote>,
  name?: string,
): readonly Layer[] {
  const checkout =
    name !== undefined && loaded?.checkouts.has(name) ? loaded.checkouts.get(name) : loaded?.other;
  return checkout?.layers ?? [];
}

/** `GitFS.find_file`: a saltenv that no remote lists is served only by those with a `fallback`. */
export function gitfsSource(remotes: readonly GitRemote<GitfsRemote>[]): BackendRoots {
  const listed = new Set(remotes.flatMap((remote) => remote.loaded?.names ?? []));
  const falling = remotes.filter((remote) => remote.config.fallback);
  const names = [...listed].sort();
  return {
    names,
    known: [...names, ...falling.flatMap((remote) => [...(remote.loaded?.checkouts.keys() ?? [])])],
    layers: (saltenv) =>
      (listed.has(saltenv) ? remotes : falling)
        .filter((remote) => isExposed(saltenv, remote.config.exposure))
        .flatMap((remote) => layersOf(remote, saltenv)),
    others: falling.flatMap((remote) =>
      layersOf(remote).map((layer) => ({ ...layer, exposure: remote.config.exposure })),
    ),
  };
}

/** The layers of a commit id used as a saltenv, or nothing if no remote has that commit. */
export async function commitLayers(
  remotes: readonly GitRemote<GitfsRemote>[],
  id: string,
): Promise<Layer[] | undefined> {
  const checkouts = await Promise.all(
    remotes.map(async (remote) => {
      const refs = remote.loaded?.refs;
      if (!refs || !isExposed(id, remote.config.exposure)) return [];
      return remote.checkOut(refs, [gitfsChoice(remote.config, refs, id)]);
    }),
  );
  const found = checkouts.flat().filter((checkout) => checkout !== undefined);
  return found.length > 0 ? found.flatMap((checkout) => checkout.layers) : undefined;
}

/**
 * `git_pillar.ext_pillar`: each remote of one entry is a pillar with its own top file, and can include from
 * the entry's other remotes in its environment. One with a mountpoint is there only to be included.
 */
export function gitPillarSources(
  remotes: readonly GitRemote<GitPillarRemote>[],
  includes: boolean,
): BackendRoots[] {
  return remotes
    .filter((remote) => !remote.config.mountpoint)
    .map((remote) => {
      const siblings = includes ? remotes.filter((other) => other !== remote) : [];
      const layers = (name?: string) => {
        const own = layersOf(remote, name);
        return own.length > 0 ? [...own, ...siblings.flatMap((other) => layersOf(other, name))] : [];
      };
      const dynamic = remote.config.branch === ANY_ENV;
      const known = (dynamic ? remotes : [remote]).flatMap(({ loaded }) => [
        ...(loaded?.checkouts.keys() ?? []),
      ]);
      return { names: remote.loaded?.names ?? [], known, layers, others: layers() };
    });
}
