/** What lies in a root and must not be served like the rest of it. Only a server has guards. */
import { join, relative, sep } from 'node:path';
import type { RootsConfig } from './config.js';
import type { Remote } from './git/config.js';
import { type Choice, isCommitId } from './git/plan.js';
import { ANY_ENV, type Guard, type Layer } from './manifest.js';
import { foldersOf, isWithin, realPath } from './volumes/folders.js';

export interface Guarded {
  /** Its setting, for the log. */
  readonly what: string;
  /** Of a file or a folder. It is absolute, or a place in a git remote. */
  readonly path: string;
  readonly guard: Guard;
}

const CONSEQUENCE = {
  secret: 'and is never served',
  pillar: 'so its files need the scope "pillar" there too',
} as const;

export class Guards {
  private readonly told = new Set<string>();

  /** `files` are the server's own. The pillar's folders and remotes come from `config`. */
  constructor(
    private readonly files: readonly Guarded[],
    private readonly config: RootsConfig,
    private readonly tell: (note: string) => void,
  ) {}

  /** The guard of each real path in `roots`, which gives the real path of each root. Nothing if none has any. */
  inFolders(
    roots: ReadonlyMap<string, string | undefined>,
    ofStates: boolean,
  ): ((real: string) => Guard | undefined) | undefined {
    const reals = [...roots.values()].filter((real) => real !== undefined);
    const found = this.onThisMachine()
      .filter(({ guard }) => ofStates || guard === 'secret')
      .flatMap((one) => {
        // By its place in a root too, since a symlink above both may have been swapped since that was resolved.
        const placed = [...roots].flatMap(([root, real]) =>
          real && isWithin(root, one.path) ? [join(real, relative(root, one.path))] : [],
        );
        return [realPath(one.path) ?? one.path, ...placed].map((path) => ({ ...one, path }));
      })
      .filter(({ path }) => reals.some((real) => isWithin(real, path)));
    if (found.length === 0) return undefined;
    for (const one of found) this.note(one);
    // A state root inside a guarded folder was put there to be served.
    const isServed = (path: string, real: string): boolean =>
      reals.some((root) => root !== path && isWithin(path, root) && isWithin(root, real));
    return (real) => found.find(({ path }) => isWithin(path, real) && !isServed(path, real))?.guard;
  }

  /** For what `choice` mounts of a gitfs remote, which may hold the pillar too, or be a checkout that does. */
  inRemote(remote: Remote, choice: Choice): Layer['guards'] {
    const top = placeOf(remote, choice.root);
    const pillars = this.config.extPillar
      .flatMap(({ remotes }) => remotes)
      // With one root for both, the pillar is a branch of its own, and a commit id may be one of that branch.
      .filter(
        (pillar) =>
          placeOf(pillar, pillar.root) !== top ||
          choice.refs.some((ref) => isCommitId(ref) || [ref, ANY_ENV].includes(pillar.branch)),
      )
      .map((pillar): Guarded => ({ what: pillar.name, path: placeOf(pillar, pillar.root), guard: 'pillar' }));
    const local = this.onThisMachine().map((one) => ({ ...one, path: realPath(one.path) ?? one.path }));
    const found = [...local, ...pillars].filter(({ path }) => isWithin(top, path));
    for (const one of found) this.note(one);
    if (found.length === 0) return undefined;
    return found.map(({ path, guard }) => [relative(top, path).replaceAll(sep, '/'), guard]);
  }

  /** The secrets come first, since the first guard that fits a path holds. */
  private onThisMachine(): Guarded[] {
    const { pillarRoots, extPillar } = this.config;
    const pillars = [
      { name: 'a folder of pillar_roots', roots: pillarRoots },
      ...extPillar.flatMap(({ folders }) => folders),
    ];
    return [
      ...this.files.filter(({ guard }) => guard === 'secret'),
      ...this.files.filter(({ guard }) => guard === 'pillar'),
      ...pillars.flatMap(({ name = 'ext_pillar', roots }) =>
        foldersOf(roots).map((path): Guarded => ({ what: name, path, guard: 'pillar' })),
      ),
    ];
  }

  private note({ what, guard }: Guarded): void {
    const note = `${what} lies in a root that is served, ${CONSEQUENCE[guard]}`;
    if (!this.told.has(note)) this.tell(note);
    this.told.add(note);
  }
}

/** One name for a folder of a repository, however its URL is spelt. A checkout's is its real path. */
function placeOf({ address: { url, shown } }: Remote, root: string): string {
  const bare = (shown ?? url).replace(/^\w+:\/\//, '').replace(/\/?\.git\/?$/, '');
  return join(
    shown ? `/remote/${bare.toLowerCase().replace(/:(\d+\/)?/, '/')}` : (realPath(bare) ?? bare),
    root,
    '.',
  );
}
