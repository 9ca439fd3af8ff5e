/** Weighs the signs of a repository against one another. It reads a few small files, and renders nothing. */

import { posix } from 'node:path';
import { NOT_SENT } from '../../config/role.js';
import { isWithin } from '../../roots/volumes/folders.js';
import { filerefsOf, rosterDefaults } from '../../salt/files/roster.js';
import { textOf } from '../../semantics/values/types.js';
import { pack } from '../../service/pack.js';
import type { Choice, Dependency, FoundRoot, Layout } from './discovery.js';
import { type FormulaSigns, findDependencies, readFormula, vendoredFormulas } from './formula.js';
import { Mapping, type Usual } from './mapping.js';
import { rootByReferences } from './references.js';
import { findSaltConfigs, type SaltConfig } from './salt-config.js';
import { rootsAround } from './saltenvs.js';
import { isAside, isNeverDeployed, type Survey } from './survey.js';
import { otherPillars, otherStates, TOP, usualPillar, usualStates } from './tops.js';

const SAMPLE_PILLAR = 'pillar.example';

/** What the operator or a config has said already. */
export interface Settled {
  /** The folders of states. */
  readonly states?: readonly string[];
  readonly hasPillar: boolean;
}

export function findLayout(survey: Survey, settled: Settled): Layout {
  const formula = readFormula(survey);
  const configs = findSaltConfigs(survey, formula.isFormula !== undefined || settled.states !== undefined);
  const { mapping, ...tree } = settled.states
    ? NO_TREE
    : findTree(survey, formula, configs, settled.hasPillar);
  const served = settled.states ?? tree.fileRoots.map(({ path }) => path);
  const saltenvs = [...tree.fileRoots, ...tree.pillarRoots].map(({ saltenv }) => saltenv);
  const options = (mapping?.options(saltenvs) ?? []).filter(
    ({ key }) => key !== 'ext_pillar' || !settled.hasPillar,
  );
  const dependencies = findDependencies(survey, [...formula.needs, ...(mapping?.needs ?? [])], served);
  for (const { what, key, why } of mapping?.leftOut ?? [])
    survey.leaveOut(what, { ...(mapping as Mapping).config.reasonFor(key), text: why });
  // Only such a key means one thing to a master, and another to a masterless minion.
  const unsent = mapping?.config.isMasters ? options.find(({ key }) => NOT_SENT.includes(key)) : undefined;
  const roster = formula.isFormula ? undefined : findRoster(survey, configs);
  const extraFilerefs = configs.flatMap(({ keys }) => filerefsOf(keys.get('extra_filerefs')));
  const fileRoots = settled.states ? [] : withDependencies(tree.fileRoots, dependencies);
  const isAllFound =
    !settled.states && !settled.hasPillar && !options.some(({ key }) => key === 'ext_pillar');
  return {
    ...tree,
    folder: survey.folder,
    hasNoPillarTop:
      tree.pillarRoots.length > 0 &&
      !options.some(({ key }) => key === 'state_top') &&
      tree.pillarRoots.every(({ path }) => survey.isFolder(path) && !survey.isFile(`${path}/${TOP}`)),
    fileRoots,
    unserved: isAllFound ? unserved(survey, [...fileRoots, ...tree.pillarRoots, ...tree.otherPillars]) : [],
    absentRoots: mapping?.absent ?? {},
    options,
    role: unsent && { value: 'master', reason: unsent.reason },
    roster,
    rosterDefaults: roster && configs[0] && pack(rosterDefaults(configs[0].keys)),
    saltSsh: roster || configs.some(({ isSsh }) => isSsh) ? { extraFilerefs } : undefined,
    systems: formula.systems,
    dependencies,
    leftOut: survey.leftOut,
  };
}

/** Nothing reads these, so a clean check must not seem to speak for them. */
function unserved(survey: Survey, roots: readonly FoundRoot[]): string[] {
  // A root with a glob or `__env__` may be any folder below its fixed part.
  const served = roots.map(({ path }) => path.replace(/[/\\][^/\\]*([*?[]|__env__).*/, ''));
  const found = survey
    .folders()
    .filter((folder) => !isNeverDeployed(folder) && !survey.isClone(folder))
    .filter((folder) => !served.some((root) => isWithin(root, survey.absolute(folder))))
    .filter((folder) => survey.filesIn(folder).some((name) => name.endsWith('.sls')));
  return found.filter((folder) => !found.some((outer) => folder.startsWith(`${outer}/`)));
}

interface Tree extends Pick<Layout, 'fileRoots' | 'pillarRoots' | 'otherPillars'> {
  /** Of the config that is this tree's. */
  readonly mapping?: Mapping;
}

const NO_TREE: Tree = { fileRoots: [], pillarRoots: [], otherPillars: [] };

function findTree(
  survey: Survey,
  formula: FormulaSigns,
  configs: readonly SaltConfig[],
  hasPillar: boolean,
): Tree {
  const { isFormula } = formula;
  const usual = usualStates(survey);
  const top = usual ?? (isFormula ? undefined : otherStates(survey));
  const hasSample = survey.isFile(posix.join(top?.value ?? '.', SAMPLE_PILLAR));
  const pillars =
    hasPillar || (!top && (isFormula || hasSample)) ? [] : findPillars(survey, top !== undefined, hasSample);
  const homes: Usual = { file_roots: usual?.value, pillar_roots: pillars[0]?.value };

  const mappings = configs.map((config) => new Mapping(survey, config, homes));
  const [mapping, named = []] = chooseConfig(survey, mappings, top) ?? [];
  const fileRoots =
    named.length > 0 ? named : ownRoots(survey, top, isFormula && { value: '.', reason: isFormula });
  const namedPillar =
    hasPillar || !mapping ? [] : unshadowed(survey, mapping, mapping.roots('pillar_roots'), pillars[0]);
  const pillarRoots =
    namedPillar.length > 0 || pillars.length === 0 ? namedPillar : rootsAround(survey, pillars[0]);
  const others = pillars.map(({ value, reason }) => ({
    saltenv: 'base',
    path: survey.absolute(value),
    reason,
  }));
  const isOther = ({ path }: FoundRoot): boolean => !pillarRoots.some((root) => root.path === path);
  return { mapping, fileRoots, pillarRoots, otherPillars: others.filter(isOther) };
}

/** The likeliest first. A formula's sample gives way only to a pillar in a usual place. */
function findPillars(survey: Survey, hasTop: boolean, hasSample: boolean): Choice<string>[] {
  const usual = usualPillar(survey, hasTop);
  if (usual || hasSample) return usual ? [usual] : [];
  return otherPillars(survey).filter(({ value }) => hasTop || !isAside(value));
}

/** The first config that is about this tree, with its roots of states. One whose roots lack the top file is not. */
function chooseConfig(
  survey: Survey,
  mappings: readonly Mapping[],
  top: Choice<string> | undefined,
): [Mapping, FoundRoot[]] | undefined {
  for (const mapping of mappings) {
    const roots = unshadowed(survey, mapping, mapping.roots('file_roots'), top);
    const hasTop = top === undefined || roots.some(({ path }) => path === survey.absolute(top.value));
    if (mapping.config.isNamed || (hasTop && roots.length > 0)) return [mapping, roots];
    // With no top file, a config that does not lead to the states is most likely one that they manage.
    if (top !== undefined) return [mapping, []];
  }
  return undefined;
}

/** A config that sets a master up may put a root with a top file of its own before the real one. */
function unshadowed(
  survey: Survey,
  { config }: Mapping,
  roots: FoundRoot[],
  top: Choice<string> | undefined,
): FoundRoot[] {
  if (config.isNamed || !top) return roots;
  return roots.filter(({ path }) => !(isAside(survey.relative(path)) && survey.isFile(`${path}/${TOP}`)));
}

/** The roots that the files themselves show. */
function ownRoots(
  survey: Survey,
  top: Choice<string> | undefined,
  formula: Choice<string> | undefined,
): FoundRoot[] {
  const inBase = ({ value, reason }: Choice<string>): FoundRoot => ({
    saltenv: 'base',
    path: survey.absolute(value),
    reason,
  });
  if (formula && !top) return [inBase(formula)];
  const roots = top ? rootsAround(survey, top) : [inBase(rootByReferences(survey))];
  const vendored = vendoredFormulas(survey).map((value) =>
    inBase({ value, reason: { sign: 'formula', text: 'it is a formula that the repository holds' } }),
  );
  return [...roots, ...vendored.filter(({ path }) => !roots.some((root) => root.path === path))];
}

function withDependencies(roots: readonly FoundRoot[], dependencies: readonly Dependency[]): FoundRoot[] {
  const all = [...roots];
  for (const { path, reason } of dependencies)
    if (path && !all.some((root) => root.path === path)) all.push({ saltenv: 'base', path, reason });
  return all;
}

function findRoster(survey: Survey, configs: readonly SaltConfig[]): Choice<string> | undefined {
  const isFile = (path: string): boolean => survey.holdsFile(path);
  for (const config of configs) {
    const written = textOf(config.keys.get('roster_file'));
    const path = written && new Mapping(survey, config, {}).place(written, isFile);
    if (path) return { value: survey.absolute(path), reason: config.reasonFor('roster_file') };
  }
  const folders = [
    ...configs.map(({ folder }) => folder),
    ...survey.folders().filter((folder) => !isAside(folder)),
  ];
  const isManaged = (folder: string): boolean =>
    /(^|\/)(files|templates)(\/|$)/.test(folder) || survey.filesIn(folder).includes('init.sls');
  const file = folders
    .filter((folder) => !isManaged(folder))
    .flatMap((folder) =>
      survey
        .filesIn(folder)
        .flatMap((name) => (/^roster(\.ya?ml)?$/.test(name) ? posix.join(folder, name) : [])),
    )
    .find(isFile);
  if (file === undefined) return undefined;
  return {
    value: survey.absolute(file),
    reason: { sign: 'roster', text: "it has the name of salt-ssh's roster", file },
  };
}
