/** What a formula says of itself in FORMULA and for Test Kitchen: the systems that it runs on, and what it needs. */
import { posix } from 'node:path';
import { foldersOfFormula } from '../../roots/volumes/gaps.js';
import { str } from '../../semantics/operations/print.js';
import type { Dict } from '../../semantics/values/dict.js';
import type { Choice, Dependency, Reason } from './discovery.js';
import { FROM_ERB, findKitchen, type Kitchen, provisionerOf } from './kitchen.js';
import { isAside, type Survey } from './survey.js';

const FORMULA = 'FORMULA';

export interface FormulaSigns {
  /** Present if the folder is itself a formula. */
  readonly isFormula?: Reason;
  readonly kitchen?: Kitchen;
  readonly systems: readonly Choice<string>[];
  readonly needs: readonly Need[];
}

/** A dependency that has not been looked for yet. */
export interface Need {
  /** That of its folder of states, or of its repository. */
  readonly name: string;
  /** Where it is said to be. */
  readonly path?: string;
  readonly reason: Reason;
}

export function readFormula(survey: Survey): FormulaSigns {
  const formula = survey.mapping(FORMULA);
  const kitchen = findKitchen(survey);
  const listed = (key: string): Choice<string>[] =>
    namesIn(formula, key).map((value) => ({
      value,
      reason: { sign: 'formula', text: `${FORMULA} names ${value}`, file: FORMULA },
    }));
  const tested = (kitchen?.platforms ?? []).filter(({ name }) => name !== FROM_ERB);
  const file = kitchen?.file;
  const onKitchen = tested.map(
    ({ name }): Choice<string> => ({
      value: name,
      reason: { sign: 'kitchen', text: `${file} tests on ${name}`, file },
    }),
  );
  const needs = ['dependencies', 'optional', 'recommended'].flatMap(listed);
  return {
    isFormula: whyFormula(formula, kitchen),
    kitchen,
    systems: [...onKitchen, ...listed('os'), ...listed('os_family')],
    needs: [...needs.map(({ value, reason }) => ({ name: value, reason })), ...kitchenNeeds(kitchen)],
  };
}

function whyFormula(formula: Dict | undefined, kitchen: Kitchen | undefined): Reason | undefined {
  if (formula) return { sign: 'formula', text: `it has a ${FORMULA} file`, file: FORMULA };
  if (!kitchen?.provisioner.has('formula')) return undefined;
  return { sign: 'kitchen', text: `${kitchen.file} tests it as a formula`, file: kitchen.file };
}

/** SPM splits these at commas. Many formulas write a list. */
function namesIn(formula: Dict | undefined, key: string): string[] {
  const value = formula?.get(key) ?? [];
  const names = Array.isArray(value) ? value.map((name) => str(name)) : str(value).split(',');
  return names.map((name) => name.trim()).filter(Boolean);
}

function kitchenNeeds(kitchen: Kitchen | undefined): Need[] {
  if (!kitchen) return [];
  const { file } = kitchen;
  const all = [undefined, ...kitchen.suites].flatMap((suite) => provisionerOf(kitchen, suite).dependencies);
  // One that lies among the tests only prepares a test's machine.
  const real = all.filter(
    ({ path }) => path === undefined || !isAside(posix.normalize(path).replace(/^(\.\.\/)+/, '')),
  );
  return real.map((need) => ({ ...need, reason: { sign: 'kitchen', text: `${file} depends on it`, file } }));
}

/** The folders that are formulas, such as `formulas/nginx-formula`. An empty one may be a submodule. */
export function vendoredFormulas(survey: Survey): string[] {
  return survey.folders().filter((folder) => {
    if (folder === '.' || isAside(folder) || survey.filesIn(folder).includes('init.sls')) return false;
    return foldersOfFormula(posix.basename(folder)).length > 0 || survey.filesIn(folder).includes(FORMULA);
  });
}

/** Each need once. `roots` are the folders of states that are served anyway. */
export function findDependencies(
  survey: Survey,
  needs: readonly Need[],
  roots: readonly string[],
): Dependency[] {
  const found = new Map<string, Dependency>();
  for (const { name, path, reason } of needs) {
    const byCustom = foldersOfFormula(name);
    const folders = (byCustom.length > 0 ? byCustom : [name]).filter((folder) => /^\w[\w.-]*$/.test(folder));
    if (folders.length === 0 || found.has(folders[0])) continue;
    const home = [...roots, ...(path === undefined ? [] : [path])].find((root) =>
      folders.some((folder) => survey.isFolder(posix.join(root, folder))),
    );
    const globs = home === undefined ? folders.flatMap((folder) => [`${folder}/*`, `${folder}.sls`]) : [];
    found.set(folders[0], { name: folders[0], path: home && survey.absolute(home), globs, reason });
  }
  return [...found.values()];
}
