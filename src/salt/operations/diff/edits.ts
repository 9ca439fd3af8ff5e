/** The files that differ between the sides of a preview, and what their text alone says of each. Once for a fleet. */

import { basename } from '../../../semantics/library/posixpath.js';
import { textOf } from '../../../semantics/values/types.js';
import { roleOf } from '../../analysis/reading/roles.js';
import { outlineOf } from '../../files/custom-modules.js';
import { textOrNothing } from '../../files/faults.js';
import type { FileRead } from '../../files/reads.js';
import type { Environments, SourceFile, Tree } from '../../files/site.js';
import type { Session } from '../../session/session.js';
import {
  blocksAround,
  keysSetIn,
  type Lines,
  NAMES_FILES,
  Texts,
  withoutComments,
  wordsInTags,
} from './mentions.js';

export const EDIT_ROOTS = ['states', 'pillar', 'extensions', 'config', 'outside'] as const;

/** Plain data, since it goes to every render process. */
export interface Edit {
  readonly root: (typeof EDIT_ROOTS)[number];
  readonly file: string;
  /** Only if it is not the environment that is compared. */
  readonly saltenv?: string;
  /** Its versions on both sides, under each path that a render may read them by. */
  readonly versions: FileRead[];
  /** Why no render can tell what the edit does. */
  readonly doubt?: string;
  /** The same, unless a minion reads it. */
  readonly doubtIfUnread?: string;
  /** The lines of either version on which a branch could hide the edit. Absent: any. */
  readonly within?: readonly Lines[];
  /** For Python that counts only where it is named: its folder, its names, and whether renders run it. */
  readonly module?: { readonly kind: string; readonly names: readonly string[]; readonly runs: boolean };
  readonly isAdded?: boolean;
  readonly isRemoved?: boolean;
  /** The other edits, as `root file`, whose Jinja names a key that this one sets. Their changes may be its own. */
  readonly usedBy?: readonly string[];
  /** Whether it lies in a root's folder, but no file of the roots differs for it. */
  readonly isUnserved?: boolean;
  /** Whether only its mode differs. */
  readonly isModeOnly?: boolean;
  /** Whether only comments and blank lines differ. */
  readonly isCosmetic?: boolean;
  /** Whether it has no Jinja, and so is the same for every minion. */
  readonly isPlain?: boolean;
  /** Whether no state or pillar could name it, as with a README. */
  readonly isApart?: boolean;
}

interface Pair {
  readonly root: Edit['root'];
  readonly saltenv?: string;
  readonly old?: SourceFile;
  readonly now?: SourceFile;
}

/** The kinds of module that Salt syncs to its minions or loads on its master. */
const KINDS =
  'auth|beacons|cache|clouds|engines|executors|fileserver|grains|log_handlers|matchers|modules|netapi|output|pillar|proxy|queues|renderers|returners|roster|runners|sdb|serializers|states|thorium|tokens|tops|utils|wheel|wrapper';
const SYNCED = new RegExp(`^_(${KINDS})/(?=.*\\.(?:pyx?|so|zip)$)([^/.]+)`);
/** As in a folder that `extension_modules` or `module_dirs` names. */
export const MAY_BE_MODULE = new RegExp(`(^|/)_?(${KINDS})/[^/]+\\.py$`);
const RUN_BY_RENDERS = ['modules', 'pillar', 'renderers', 'tops'];
const USED_BY_NAME = ['modules', 'states', 'pillar'];
const NOT_RUN = 'it is Python that is not run here';
const OTHER_ROLES = new Map([
  ['orchestration', 'it is an orchestration, which no highstate holds'],
  ['reactor', 'it is a reactor file, which no highstate holds'],
  ['winrepo', 'it defines Windows packages, which no highstate holds'],
]);

/** `all` takes every file for changed, as when the release of Salt does. */
export function editsBetween(from: Session, to: Session, all = false): Edit[] {
  const texts = new Texts(from, to);
  const edits = new Map<string, Edit[]>();
  const pairs = [...pairsOf(from, to, all)];
  const usersOf = all ? undefined : usersAmong(pairs);
  for (const pair of pairs) {
    const { root, saltenv, old, now } = pair;
    const { path } = (now ?? old) as SourceFile;
    // A formula's sample stands among the states, and is read as the pillar.
    if (root === 'states' && to.site.samplePillar && path === 'pillar.example') continue;
    const versions = [old, now].flatMap((file) => (file ? { path: file.path, hash: file.hash } : []));
    // One file on disk may stand in two roots, as when the pillar's folder lies inside the states.
    const key = `${basename(path)} ${now?.hash ?? `-${old?.hash}`}`;
    const alike = edits.get(key) ?? [];
    const twin = alike.find((edit) => isTwin(edit, pair, path));
    if (twin) twin.versions.push(...versions);
    else {
      const edit = { root, file: path, saltenv, versions, usedBy: usersOf?.(pair) };
      edits.set(key, [...alike, { ...edit, ...natureOf(pair, to, texts, all) }]);
    }
  }
  return [...edits.values()].flat();
}

/** For a file of data, such as a pillar or a map. */
function usersAmong(pairs: readonly Pair[]): (pair: Pair) => string[] | undefined {
  const users = new Map<string, Set<string>>();
  for (const { root, old, now } of pairs.length > 1 ? pairs : []) {
    const name = `${root} ${(now ?? old)?.path}`;
    for (const word of [old, now].flatMap(wordsInTags))
      users.set(word, (users.get(word) ?? new Set<string>()).add(name));
  }
  return ({ root, old, now }) => {
    if (root !== 'pillar' && !/\.(ya?ml|json|jinja)$/.test((now ?? old)?.path ?? '')) return undefined;
    return [...new Set(keysSetIn(old, now).flatMap((key) => [...(users.get(key) ?? [])]))];
  };
}

function isTwin({ root, file, saltenv, versions }: Edit, pair: Pair, path: string): boolean {
  if (root !== pair.root) return path.endsWith(`/${file}`);
  if (path === file) return saltenv === pair.saltenv || versions[0].hash === (pair.old ?? pair.now)?.hash;
  return root === 'pillar' && pair.saltenv === FOLDER && file.endsWith(`/${path}`);
}

/** In place of the environment of a `stack` or a `file_tree`, which have none. */
const FOLDER = 'ext_pillar';

/** The pillar's come first, so that a file of both roots goes by its name there. */
function* pairsOf(from: Session, to: Session, all: boolean): Generator<Pair> {
  const [before, after] = [from, to].map(({ site }) => site.snapshot);
  const compare = (
    root: Edit['root'],
    sides: readonly (Environments | undefined)[],
    own: readonly string[],
  ): Pair[] => {
    const others = new Set(sides.flatMap((roots) => roots?.names() ?? []));
    const names = [own, ...[...others].filter((name) => !own.includes(name)).map((name) => [name, name])];
    return names.flatMap((pair) => {
      const [old, now] = sides.map((roots, side) => roots?.tree(pair[side]));
      // The branch that a side takes as `base` has its own name only on the other side.
      const [lone, side] = old ? [old, 1] : [now, 0];
      if (pair !== own && !(old && now) && isPartOf(lone, sides[side]?.tree(own[side]))) return [];
      return differences(old, now, all).map((files) => ({
        root,
        saltenv: pair === own ? undefined : pair[0],
        ...files,
      }));
    });
  };
  if (to.site.mayReadPillar) {
    const own = [from, to].map(({ opts }) => textOf(opts.get('pillarenv')) ?? 'base');
    yield* compare('pillar', [before.pillarRoots, after.pillarRoots], own);
    for (const [index, { name, roots }] of after.extPillar.entries()) {
      for (const [at, now] of roots.entries()) {
        const old = before.extPillar[index]?.roots[at];
        if (name === 'git') yield* compare('pillar', [old, now], own);
        else yield* folderPairs(old, now, all);
      }
    }
  }
  yield* compare('extensions', [before.extensions, after.extensions], ['', '']);
  const states = [from, to].map((session) => ({
    names: () => session.saltenvs(),
    tree: (name: string) => session.tree(name),
  }));
  yield* compare('states', states, [from.saltenv, to.saltenv]);
}

function isPartOf(part: Tree | undefined, whole: Tree | undefined): boolean {
  return !!part && part.paths().every((path) => isSame(part.file(path), whole?.file(path)));
}

function* folderPairs(old: Environments | undefined, now: Environments, all: boolean): Generator<Pair> {
  for (const name of new Set(['base', ...now.names()])) {
    const [before, after] = [old, now].map((roots) => roots?.folders?.(name) ?? []);
    for (let index = 0; index < Math.max(before.length, after.length); index++) {
      for (const files of differences(before[index], after[index], all))
        yield { root: 'pillar', saltenv: FOLDER, ...files };
    }
  }
}

function differences(
  before: Tree | undefined,
  after: Tree | undefined,
  all: boolean,
): Pick<Pair, 'old' | 'now'>[] {
  if (!all && (before === after || (before?.digest !== undefined && before.digest === after?.digest)))
    return [];
  const paths = new Set([before, after].flatMap((tree) => tree?.paths() ?? []));
  return [...paths].sort().flatMap((path) => {
    const [old, now] = [before?.file(path), after?.file(path)];
    return (old || now) && (all || !isSame(old, now) || differInMode(old, now)) ? [{ old, now }] : [];
  });
}

/** A request's file has another kind of hash than a mounted one. */
function isSame(old: SourceFile | undefined, now: SourceFile | undefined): boolean {
  if (!old || !now) return false;
  return old.hash === now.hash || (textOrNothing(old) !== '' && textOrNothing(old) === textOrNothing(now));
}

/** Only where both modes are known. */
export function differInMode(...files: (Pick<SourceFile, 'isExecutable'> | undefined)[]): boolean {
  const modes = files.map((file) => file?.isExecutable);
  return modes.includes(true) && modes.includes(false);
}

function natureOf({ root, old, now }: Pair, session: Session, texts: Texts, all: boolean): Partial<Edit> {
  const file = (now ?? old) as SourceFile;
  if (!all && isSame(old, now)) return { isModeOnly: true, isApart: !texts.mayName(file.path) };
  if (root === 'extensions')
    return { doubt: 'it is Python outside the roots, which Salt may run at any time' };
  const [, kind, stem] = (root === 'states' && SYNCED.exec(file.path)) || [];
  if (kind)
    return natureOfPython(
      kind,
      stem,
      [old, now].flatMap((one) => one ?? []),
      session,
      texts,
    );
  const isSls = file.path.endsWith('.sls');
  const isApart = !isSls && !all && !texts.mayName(file.path);
  const user = root === 'states' && !all ? texts.pythonThatFetches(file.path) : undefined;
  const both = NAMES_FILES.test(file.path) && !all ? [old, now].map(textOrNothing) : undefined;
  return {
    isAdded: !old,
    isRemoved: !now,
    isCosmetic: both && both[0] !== '' && withoutComments(old) === withoutComments(now),
    isPlain: both && !/\{[{%]|^#!/.test(both.join('\n')),
    isApart,
    within: all ? undefined : blocksAround(old, now),
    doubtIfUnread: MAY_BE_MODULE.test(file.path)
      ? 'Salt may load it as a module'
      : user && `${user} may use it as the states run`,
    doubt: root === 'states' && isSls ? OTHER_ROLES.get(roleOf(session, file)) : undefined,
  };
}

function natureOfPython(
  kind: string,
  stem: string,
  files: readonly SourceFile[],
  session: Session,
  texts: Texts,
): Partial<Edit> {
  const { site, release, request } = session;
  const isSent = request.files?.has(files[0].path) ?? false;
  const runs = site.python !== undefined && !isSent && RUN_BY_RENDERS.includes(kind);
  if (!runs && !USED_BY_NAME.includes(kind))
    return { doubt: site.python ? 'it is Python that Salt may also run outside a render' : NOT_RUN };
  const names = [...new Set([stem, ...files.flatMap((file) => outlineOf({ file, stem }).names)])];
  const shipped = kind === 'states' ? release.tables.states : kind === 'modules' && release.tables.modules;
  if (shipped && names.some((name) => shipped.has(name)))
    return { doubt: "it takes the place of a module of Salt's own" };
  const user = texts.pythonThatNames(names, files[0].path);
  const isApart = kind === 'pillar' || !texts.mayCall(names);
  return { module: { kind, names, runs }, isApart, doubt: user && `${user} may use it as the states run` };
}
