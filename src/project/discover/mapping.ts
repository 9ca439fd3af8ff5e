/** Lays the paths of a found config over the checkout: a master's `/srv/salt` is the repository's `salt`. */
import { posix } from 'node:path';
import { RENDER_KEYS } from '../../config/master.js';
import { leadingWord } from '../../roots/git/config.js';
import { foldersOf } from '../../roots/volumes/folders.js';
import { findGaps, foldersOfFormula } from '../../roots/volumes/gaps.js';
import { str } from '../../semantics/operations/print.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import { textOf } from '../../semantics/values/types.js';
import type { FoundOption, FoundRoot, Layout } from './discovery.js';
import type { Need } from './formula.js';
import { isPillarLike } from './references.js';
import type { SaltConfig } from './salt-config.js';
import type { Survey } from './survey.js';

/** A path of another machine, or one that a script fills in. */
const FOREIGN = /^([/~$]|[A-Za-z]:)/;
const DEFAULT_ROOT = /^\/(?:usr\/local\/etc\/salt\/(?:states|pillar)|srv\/(?:salt|pillar))(?=\/|$)/;
const PATTERN = /[*?[]|__env__/;
/** These name a saltenv, which may be a branch that the checkout does not have. */
const SALTENV_KEYS = ['saltenv', 'environment', 'state_top_saltenv', 'default_top', 'pillarenv'];

/** The folders in which the top files were found, which Salt's default roots then stand for. */
export interface Usual {
  readonly file_roots?: string;
  readonly pillar_roots?: string;
}

export class Mapping {
  /** The formulas that the config serves, and the checkout lacks. */
  readonly needs: Need[] = [];
  /** What the config names beyond the checkout. It is told only if the config is used. */
  readonly leftOut: { what: string; key: string; why: string }[] = [];
  /** Why the master may have files that the checkout lacks, as a clause that can follow "since". */
  readonly absent: Layout['absentRoots'] = {};

  constructor(
    private readonly survey: Survey,
    readonly config: SaltConfig,
    private readonly usual: Usual,
  ) {}

  roots(key: keyof Usual): FoundRoot[] {
    const written = this.config.keys.get(key);
    const roots: FoundRoot[] = [];
    const sections = written instanceof Dict ? written.entries() : [];
    for (const [name, folders] of sections.sort(([a], [b]) => Number(b === 'base') - Number(a === 'base'))) {
      const paths = (Array.isArray(folders) ? folders : []).flatMap(
        (folder) => this.root(key, str(folder)) ?? [],
      );
      if (new Set(paths).size < paths.length)
        this.absent[key] ??=
          `${this.config.reasonFor(key).text} to several folders, and only one of them is here`;
      // On a master, each such saltenv is another branch or clone of this repository.
      const isCopy = paths.every((path) => roots.some((root) => root.path === path));
      const saltenv = name === '__env__' && !paths.some((path) => path.includes(name)) ? 'base' : str(name);
      if (isCopy && name !== '__env__' && paths.length > 0 && FOREIGN.test(str((folders as Value[])[0])))
        this.leftOut.push({ what: `${key}:${saltenv}`, key, why: 'it is another copy of the same folders' });
      else if (!isCopy || name !== '__env__')
        roots.push(
          ...[...new Set(paths)].map((path) => ({ saltenv, path, reason: this.config.reasonFor(key) })),
        );
    }
    return roots;
  }

  /** The keys that a render sees. `saltenvs` are those of the states and the pillar that are served. */
  options(saltenvs: readonly string[]): FoundOption[] {
    this.readRemotes();
    return this.config.keys.entries().flatMap(([name, written]) => {
      const key = str(name);
      const isRead = RENDER_KEYS.has(key) || /^(file_ignore_(regex|glob)|ext_pillar|master_tops)$/.test(key);
      if (!isRead || written === null) return [];
      if (SALTENV_KEYS.includes(key) && !saltenvs.includes(str(written))) {
        this.leftOut.push({ what: key, key, why: 'the checkout has no such saltenv' });
        return [];
      }
      const value = key === 'ext_pillar' ? this.extPillar(written) : written;
      return value === undefined ? [] : { key, value, reason: this.config.reasonFor(key) };
    });
  }

  /** The path from the project's folder that `written` stands for, if `isThere` takes it. */
  place(written: string, isThere: (path: string) => boolean, home?: string): string | undefined {
    const { survey, config } = this;
    const path = written.replaceAll('\\', '/').replace(/(?<=.)\/$/, '');
    const steps = path.split('/').filter((step) => step !== '' && step !== '..' && step !== '.');
    const tails = steps.map((_, start) => steps.slice(start).join('/'));
    const atHome = home !== undefined && DEFAULT_ROOT.test(path) ? [path.replace(DEFAULT_ROOT, home)] : [];
    const places = FOREIGN.test(path) ? [path, ...atHome, ...tails] : [path, posix.join(config.folder, path)];
    return places
      .map((place) => survey.relative(place))
      .find((place) => survey.holds(place) && isThere(place));
  }

  private root(key: keyof Usual, written: string): string | undefined {
    const { survey } = this;
    const isRoot = (path: string): boolean => {
      if (key === 'file_roots' && isPillarLike(path) && !isPillarLike(written)) return false;
      if (!PATTERN.test(path)) return survey.isFolder(path) && !survey.filesIn(path).includes('init.sls');
      const folders = foldersOf(new Map([['base', [survey.absolute(path)]]]));
      // A bare `*` or `__env__` would take any folder for a root.
      return (
        /\w/.test(path.replaceAll('__env__', '')) &&
        folders.length > 0 &&
        folders.every((one) => survey.holds(one))
      );
    };
    const isGap = (path: string): boolean => findGaps(survey.absolute(path), []).whole !== undefined;
    const place =
      this.place(written, isRoot, this.usual[key]) ??
      (FOREIGN.test(written) ? undefined : this.place(written, isGap));
    if (place !== undefined) return survey.absolute(place);
    if (key === 'file_roots' && this.need(written, key)) return undefined;
    this.leftOut.push({ what: `the root ${written}`, key, why: 'the checkout does not hold it' });
    this.absent[key] ??= `${this.config.reasonFor(key).text} to ${written} too, which is not here`;
    return undefined;
  }

  /** Whether `address`, a path or a URL, is that of a formula. */
  private need(address: string, key: string): boolean {
    const name = posix.basename(address).replace(/\.git$/, '');
    if (foldersOfFormula(name).length === 0) return false;
    this.needs.push({ name, reason: this.config.reasonFor(key) });
    return true;
  }

  /** A found config may not make us fetch anything. A URL may hold a password, so only its last step is kept. */
  private readRemotes(): void {
    const remotes = this.config.keys.get('gitfs_remotes');
    if (!Array.isArray(remotes) || remotes.length === 0) return;
    for (const remote of remotes)
      this.need(str(remote instanceof Dict ? (remote.keys()[0] ?? '') : remote), 'gitfs_remotes');
    this.leftOut.push({
      what: 'gitfs_remotes',
      key: 'gitfs_remotes',
      why: 'a config that was only found may not name a git remote',
    });
  }

  private extPillar(written: Value): Value | undefined {
    const entries = (Array.isArray(written) ? written : []).flatMap((entry): Value[] => {
      const [kind, given = null] = entry instanceof Dict && entry.size === 1 ? entry.entries()[0] : [];
      if (typeof kind !== 'string') return [];
      const mapped = this.argumentsOf(kind, given);
      if (mapped !== undefined) return [Dict.single(kind, mapped)];
      this.leftOut.push({
        what: `the ext_pillar ${leadingWord(kind)}`,
        key: 'ext_pillar',
        why: 'the checkout does not hold what it reads',
      });
      return [];
    });
    return entries.length > 0 ? entries : undefined;
  }

  /** Nothing if they name what the checkout lacks. */
  private argumentsOf(kind: string, given: Value): Value | undefined {
    const { survey, usual } = this;
    const mapped = (value: Value, isThere: (path: string) => boolean): Value | undefined => {
      const place = typeof value === 'string' ? this.place(value, isThere, usual.pillar_roots) : undefined;
      return place && survey.absolute(place);
    };
    const configs = (value: Value): Value | undefined => {
      if (!(value instanceof Dict || Array.isArray(value)))
        return mapped(value, (path) => survey.isFile(path));
      const items = (value instanceof Dict ? value.values() : value).map(configs);
      if (items.includes(undefined)) return undefined;
      return value instanceof Dict
        ? Dict.from(value.keys().map((key, at) => [key, items[at] as Value]))
        : (items as Value[]);
    };
    if (kind === 'git') return undefined;
    if (kind === 'stack') return configs(given);
    if (kind !== 'file_tree') return given;
    const options = given instanceof Dict ? given.copy() : Dict.single('root_dir', given);
    const folder = textOf(options.get('root_dir')) ?? '..';
    // A relative one starts at each pillar root.
    if (!FOREIGN.test(folder)) return folder.split('/').includes('..') ? undefined : options;
    const root = mapped(folder, (path) => survey.isFolder(path));
    return root && options.set('root_dir', root);
  }
}
