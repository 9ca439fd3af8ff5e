/** The roots as they were at a git revision. */

import { existsSync, realpathSync } from 'node:fs';
import { isAbsolute, join, relative, sep } from 'node:path';
import type { VolumeRoots } from '../roots/config.js';
import { exportCommit, findCheckout, resolveCommit } from '../roots/git/checkout.js';
import { copyIgnored } from '../roots/git/ignored-files.js';
import { foldersOf, isWithin, placesOf, realPlace } from '../roots/volumes/folders.js';
import type { FoundConfig } from './discover/layout.js';
import { misuse } from './project.js';

/**
 * `config`, with each folder inside the checkout of its states replaced by a copy in `scratch` of that
 * folder at `revision`. With no folder of states, the revision becomes the base of the first git remote.
 */
export async function configAt(config: FoundConfig, revision: string, scratch: string): Promise<FoundConfig> {
  const { fileRoots, gitfsRemotes } = config.roots;
  const folders = [...fileRoots.values()].flat();
  if (folders.length === 0) {
    const remotes = gitfsRemotes.map((remote, index) =>
      index === 0 ? { ...remote, base: revision } : remote,
    );
    return { ...config, roots: { ...config.roots, gitfsRemotes: remotes } };
  }
  const present = folders.find((folder) => existsSync(folder));
  if (present === undefined) throw misuse('no folder of states exists');
  const { url: top } = await findCheckout(present);
  await exportCommit(top, await resolveCommit(top, revision), scratch);
  await copyIgnored(top, [...foldersOf(fileRoots), ...foldersOf(config.roots.pillarRoots)], scratch);
  const moved = movedTo(config, top, scratch, revision);
  const { findAgain, layout } = config;
  if (!findAgain || !layout || !isWithin(top, realPlace(layout.folder))) return moved;
  // The tree may have lain elsewhere then, and a master's config may have said otherwise.
  const then = findAgain(join(scratch, relative(top, realPlace(layout.folder))));
  const hasNoSign = then.layout?.fileRoots[0].reason.sign === 'default';
  return hasNoSign && layout.fileRoots[0].reason.sign !== 'default'
    ? moved
    : movedTo(then, top, scratch, revision);
}

function movedTo(config: FoundConfig, top: string, scratch: string, revision: string): FoundConfig {
  const { fileRoots, pillarRoots } = config.roots;
  const move = (folder: string): string => {
    const path = relative(top, existsSync(folder) ? realpathSync(folder) : folder);
    const stays = isWithin(scratch, folder) || path.split(sep)[0] === '..' || isAbsolute(path);
    return stays ? folder : join(scratch, path);
  };
  const moved = (roots: VolumeRoots): VolumeRoots => {
    const copies = new Map([...roots].map(([name, list]) => [name, list.map(move)]));
    refuseLinksOut(copies, scratch, revision);
    return copies;
  };
  const extPillar = config.roots.extPillar.map((entry) => ({
    ...entry,
    folders: entry.folders.map((folder) => ({ ...folder, roots: moved(folder.roots) })),
  }));
  return {
    ...config,
    roots: {
      ...config.roots,
      fileRoots: moved(fileRoots),
      pillarRoots: moved(pillarRoots),
      extensions: config.roots.extensions && moved(config.roots.extensions),
      extPillar,
    },
  };
}

/** What is a folder now may be a symlink to anywhere at another revision. */
function refuseLinksOut(roots: VolumeRoots, scratch: string, revision: string): void {
  for (const place of placesOf(roots)) {
    if (isWithin(scratch, place) && !isWithin(realPlace(scratch), realPlace(place)))
      throw misuse(`at ${revision}, ${relative(scratch, place)} is a symlink that leads out of the checkout`);
  }
}
