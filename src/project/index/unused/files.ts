/** The SLS files and the sources that nothing leads to. */
import { isIn, type Use } from '../../../salt/analysis/reading/index.js';
import { GAP } from '../../../salt/analysis/reading/patterns.js';
import type { SourceFile } from '../../../salt/files/site.js';
import { slsNameOf } from '../../../salt/files/sls.js';
import { truthy } from '../../../semantics/operations/truth.js';
import { isNeverDeployed } from '../../discover/survey.js';
import {
  type Fact,
  isOpen,
  isOpenPattern,
  LEADING,
  meansFile,
  pathInUrl,
  type Root,
  rootOf,
  startOfFile,
} from '../model.js';
import { filesOf, treesOf } from '../tree.js';
import { type Doubt, doubtOnFile, type Evidence, type Unnamed } from './verdict.js';

/** Salt, git or a reader finds these by their names: the tree's Python, tests, documents, and a map's own data. */
const FOUND_BY_NAME =
  /^_|(^|\/)(\.|(README|LICEN[SC]E|COPYING|AUTHORS|CHANGELOG|TODO|FORMULA|NOTICE)[^/]*$|pillar[^/]*\.example|defaults\.(ya?ml|json)$)|\.(md|rst|tst|license)$/i;
const RUN_ON_MASTER = /(^|\/)(orch\w*|react\w*|thorium|bootstrap)(\/|\.sls$)/;

interface Candidate {
  readonly root: Root;
  readonly file: SourceFile;
}

export function unnamedFiles(evidence: Evidence): Unnamed[] {
  const { index, seen, mentions } = evidence;
  const { session } = index;
  const paths = treesOf(session, 'states')[0].paths();
  const uses = index.uses.filter(({ kind }) => LEADING.includes(kind));
  const widened = uses.map((use) => ({
    ...use,
    patterns: use.patterns.flatMap((one) => widen(use, one, paths)),
  }));
  const resolved = seen.facts.map(({ fact }) => fact).filter(({ kind }) => LEADING.includes(kind));
  const naming: Fact[] = [
    ...widened.map((use) => ({
      ...use,
      patterns: use.patterns.filter((one) => !isOpenPattern(one)),
      files: isOpen(use) ? [] : use.files,
    })),
    ...resolved,
  ];
  const isNamed = ({ root, file: { path } }: Candidate): boolean =>
    (seen.reached.has(`${root} ${path}`) && !path.endsWith('.sls')) ||
    naming.some(
      (fact) => meansFile(fact, root, path) && !(fact.place.file === path && rootOf(fact.place) === root),
    ) ||
    mentions.ofFile(root, path).length > 0 ||
    (path.endsWith('.sls') && mentions.ofSls(root, path).length > 0);
  const candidates = candidatesOf(evidence);
  const unnamed = new Set(candidates.filter((one) => !isNamed(one)));
  // A symlink shows only as another file with the same content, and needs its target.
  const all = (['states', 'pillar'] as const).flatMap((root) => treesOf(session, root).flatMap(filesOf));
  const left = new Set([...unnamed].map(({ file }) => `${file.hash} ${file.path}`));
  const linked = new Set(all.flatMap(({ hash, path }) => (left.has(`${hash} ${path}`) ? [] : hash)));
  const open = widened.filter(isOpen);
  return [...unnamed]
    .filter(({ file }) => !linked.has(file.hash))
    .map(({ root, file: { path } }) => {
      const isSls = path.endsWith('.sls');
      const keeper = open.find(
        (use) => meansFile(use, root, path) && (use.kind !== 'import' || mayBeImported(use, path)),
      );
      const computed = keeper && { at: index.spanOf(keeper), detail: 'computes a name that could be any' };
      const doubt =
        computed ??
        doubtOnFile(evidence, root, path) ??
        (isSls && root === 'states' ? byMasterTops(evidence) : undefined);
      return {
        ...startOfFile({ root, file: path }),
        kind: isSls ? 'sls' : 'source',
        name: isSls ? slsNameOf(path) : path,
        doubt,
      };
    });
}

/** A URL that names nothing may be the start of one, or a format. TOFS looks in its own formula. */
function widen({ kind, read }: Use, pattern: string, paths: readonly string[]): string[] {
  if (kind !== 'url') return [pattern];
  const isTofs = read.outline.scopes.macros.some(({ name }) => name === 'files_switch');
  if (isTofs && isOpenPattern(pattern)) return [`salt://${read.file.path.split('/')[0]}/${GAP}`];
  const path = pathInUrl(pattern);
  if (pattern.includes(GAP) || paths.some((one) => one === path || one.startsWith(`${path}/`)))
    return [pattern];
  const start = pattern.replace(/[{%$<*[(;`\\].*/s, '');
  // Prose that speaks of `salt://` alone computes nothing.
  return start === pattern && path === '.' && read.role === 'template' ? [] : [start + GAP];
}

/** A formula's computed import stays in the formula, as its map's files do. */
function mayBeImported({ read }: Use, path: string): boolean {
  const [folder, inner] = read.file.path.split('/');
  return inner === undefined || !/^lib\w+\.jinja$/.test(inner) || path.startsWith(`${folder}/`);
}

function byMasterTops({ index }: Evidence): Doubt | undefined {
  const { masterOpts, opts } = index.session.site;
  return truthy((masterOpts ?? opts).get('master_tops') ?? null)
    ? { detail: '`master_tops` may apply any SLS' }
    : undefined;
}

function candidatesOf({ index, isOwn, hasTopFile }: Evidence): Candidate[] {
  const { session } = index;
  const { snapshot, samplePillar } = session.site;
  const [states] = treesOf(session, 'states');
  const pillars = treesOf(session, 'pillar');
  const reads = new Map(index.files.toReversed().map((read) => [`${read.root} ${read.file.path}`, read]));
  const isOrdinary = ({ path }: SourceFile): boolean => !FOUND_BY_NAME.test(path) && !isNeverDeployed(path);
  const own = filesOf(states).filter(
    (file) => isOrdinary(file) && isOwn(file.path) && !pillars.some((one) => isIn(one, file)),
  );
  const folders = new Set(
    own.flatMap(({ path }) => (reads.get(`states ${path}`)?.role === 'state' ? path.split(/[/.]/)[0] : [])),
  );
  const ofStates = own.filter(({ path }) => {
    const read = reads.get(`states ${path}`);
    if (!path.endsWith('.sls'))
      return read?.role !== 'reactor' && path.includes('/') && folders.has(path.split('/')[0]);
    // With no top file, each SLS is an entry point.
    return (
      hasTopFile &&
      read?.role === 'state' &&
      read.isCertain &&
      !RUN_ON_MASTER.test(path) &&
      !/(^|\/)pillars?\//.test(path)
    );
  });
  // A `stack` or a `file_tree` picks its files by their paths.
  const external = snapshot.extPillar
    .flatMap(({ roots }) => roots)
    .flatMap((roots) => roots.names().flatMap((name) => roots.tree(name) ?? []));
  const taken = new Set(external.flatMap(filesOf).map(({ hash }) => hash));
  const ofPillar = (samplePillar ? [] : pillars.slice(0, 1))
    .filter((tree) => tree.file('top.sls'))
    .flatMap(filesOf)
    .filter(
      (file) =>
        reads.get(`pillar ${file.path}`)?.role === 'pillar' && isOrdinary(file) && !taken.has(file.hash),
    )
    .filter((file) => !isIn(states, file) && !/(^|[/_-])top[^/]*\.sls$/.test(file.path));
  return [
    ...ofStates.map((file) => ({ root: 'states', file }) as const),
    ...ofPillar.map((file) => ({ root: 'pillar', file }) as const),
  ];
}
