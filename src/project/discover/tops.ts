/** The folders that have a top file. Paths start at the project's folder. */
import { posix } from 'node:path';
import type { Choice } from './discovery.js';
import { isPillarLike } from './references.js';
import { isAside, type Survey } from './survey.js';

export const TOP = 'top.sls';
export const STATE_FOLDERS = ['.', 'states', 'state', 'salt', 'salt/states', 'salt/roots', 'srv/salt'];
export const PILLAR_BESIDE = '../pillar';
const PILLAR_FOLDERS = ['pillar', 'pillars', 'salt/pillar', 'srv/pillar'];
/** Of several folders side by side, the one that is most likely in use. */
const MAIN = /(^|\/)(base|prod|production)(\/|$)/;

/** The first of the folders in which most trees keep their states. */
export function usualStates(survey: Survey): Choice<string> | undefined {
  return firstWithTop(survey, STATE_FOLDERS);
}

export function otherStates(survey: Survey): Choice<string> | undefined {
  const folders = withTops(survey).filter((folder) => !isPillarLike(folder) && !isAside(folder));
  return firstWithTop(survey, mainFirst(folders));
}

/** `hasTop` says whether the states have a top file. Without one, they may be a formula that lies beside any pillar. */
export function usualPillar(survey: Survey, hasTop: boolean): Choice<string> | undefined {
  return firstWithTop(survey, hasTop ? [...PILLAR_FOLDERS, PILLAR_BESIDE] : PILLAR_FOLDERS);
}

/** The likeliest first. A pillar for tests comes last: it stands in for one that is kept elsewhere. */
export function otherPillars(survey: Survey): Choice<string>[] {
  const folders = mainFirst(withTops(survey).filter(isPillarLike));
  return [...folders.filter((folder) => !isAside(folder)), ...folders.filter(isAside)].map(byTop);
}

function withTops(survey: Survey): string[] {
  return survey.folders().filter((folder) => survey.filesIn(folder).includes(TOP) && !survey.isClone(folder));
}

function mainFirst(folders: readonly string[]): string[] {
  const rank = (folder: string): number => (/(^|\/)base(\/|$)/.test(folder) ? 0 : MAIN.test(folder) ? 1 : 2);
  return folders.toSorted((a, b) => rank(a) - rank(b));
}

function firstWithTop(survey: Survey, folders: readonly string[]): Choice<string> | undefined {
  const folder = folders.find((name) => survey.isFile(`${name}/${TOP}`));
  return folder === undefined ? undefined : byTop(folder);
}

function byTop(folder: string): Choice<string> {
  return {
    value: folder,
    reason: { sign: 'top_file', text: `it has a ${TOP}`, file: posix.join(folder, TOP) },
  };
}
