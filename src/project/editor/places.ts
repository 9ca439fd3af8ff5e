/** The way between this machine's paths and the files of the roots, also for a file that is not saved yet. */
import { existsSync } from 'node:fs';
import { basename, dirname, join, relative, sep } from 'node:path';
import type { VolumeRoots } from '../../roots/config.js';
import { findFolders, isWithin, realPlace } from '../../roots/volumes/folders.js';
import { type FoundConfig, findPillarExample } from '../discover/layout.js';
import { SAMPLE_PILLAR } from '../sources.js';
import type { RootFile } from './question.js';

interface Mount {
  readonly root: RootFile['root'];
  readonly saltenv: string;
  readonly folder: string;
  /** With no symlink in it. */
  readonly real: string;
}

export class Places {
  private readonly mounts: readonly Mount[];
  /** A formula's sample pillar, which lies among its states. */
  readonly sample: string | undefined;

  constructor(config: FoundConfig) {
    const { fileRoots, pillarRoots, extPillar } = config.roots;
    const external = extPillar.flatMap(({ folders }) => folders.map(({ roots }) => roots));
    this.mounts = [
      ...[pillarRoots, ...external].flatMap((roots) => mountsOf('pillar', roots)),
      ...mountsOf('states', fileRoots),
    ];
    this.sample = findPillarExample(config);
  }

  /** Nothing for a file outside the roots. Where roots lie in one another, the innermost counts. */
  fileAt(path: string): RootFile | undefined {
    if (path === this.sample) return { root: 'pillar', file: SAMPLE_PILLAR };
    const real = join(realPlace(dirname(path)), basename(path));
    const found = this.mounts.flatMap(({ root, saltenv, ...mount }) => {
      const file = pathIn(mount.folder, path) ?? pathIn(mount.real, real);
      return file ? [{ root, file, saltenv: saltenv === 'base' ? undefined : saltenv }] : [];
    });
    const depth = ({ file }: RootFile): number => file.split('/').length;
    return found.sort((a, b) => depth(a) - depth(b) || Number(!!a.saltenv) - Number(!!b.saltenv))[0];
  }

  /** The first place that has the file, or for which `isOpen` holds. Nothing for a file from git. */
  pathOf({ root, file, saltenv = 'base' }: RootFile, isOpen: (path: string) => boolean): string | undefined {
    if (root === 'pillar' && this.sample) return this.sample;
    const mounts = this.mounts.filter((mount) => mount.root === root);
    return [...mounts.filter((mount) => mount.saltenv === saltenv), ...mounts]
      .map(({ folder }) => join(folder, file))
      .find((path) => isOpen(path) || existsSync(path));
  }
}

function mountsOf(root: Mount['root'], roots: VolumeRoots): Mount[] {
  return [...roots].flatMap(([name, patterns]) =>
    patterns
      .flatMap((pattern) => findFolders(pattern))
      .map(({ path, real }) => ({
        root,
        saltenv: name === '__env__' ? 'base' : name,
        folder: path,
        real: real ?? path,
      })),
  );
}

function pathIn(folder: string, path: string): string | undefined {
  return isWithin(folder, path) ? relative(folder, path).replaceAll(sep, '/') : undefined;
}
