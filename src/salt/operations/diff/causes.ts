import { groupBy } from '../../../base/groups.js';
import type { Dict } from '../../../semantics/values/dict.js';
import type { Visit } from '../../states/visits.js';
import type { Side } from './side.js';

export const TOP_FILE = 'top.sls';

/** The lists of files that `changes` may come from. The changes of one SLS share theirs, so each is given once. */
export function causesOf(changes: readonly Dict[], sides: readonly Side[]): string[][] {
  const names = new Set(changes.map((change) => change.get('sls')));
  const bySls = <T extends { sls: string }>(ofSides: (readonly T[])[]): Map<string, T[]> =>
    groupBy(
      ofSides.flatMap((all) => all.filter(({ sls }) => names.has(sls))),
      ({ sls }) => sls,
    );
  const visitsOf = bySls(sides.map(({ visits = [] }) => visits));
  const statesOf = bySls(sides.map(({ states }) => states));
  return [...groupBy(changes, (change) => change.get('sls') as string)].flatMap(([sls, ofSls]) => {
    const visits = visitsOf.get(sls) ?? [];
    const own = visits.flatMap(({ file }) => file?.path ?? []);
    const sources = (statesOf.get(sls) ?? []).flatMap(({ files }) =>
      files.flatMap(({ source }) => source ?? []),
    );
    const changed = ofSls.filter((change) => change.get('kind') === 'changed');
    const has = (part: string): boolean => changed.some((change) => (change.get(part) as Dict[]).length > 0);
    const lists = [
      has('arguments') && own,
      has('files') && [...own, ...sources],
      changed.length < ofSls.length && [...own, ...sources, ...visits.flatMap(includersOf), TOP_FILE],
    ];
    return lists.flatMap((paths) => (paths ? [paths.map((path) => `states ${path}`)] : []));
  });
}

function includersOf({ includer }: Visit): string[] {
  return includer?.file ? [includer.file.path, ...includersOf(includer)] : [];
}
