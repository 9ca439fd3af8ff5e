/**
 * A top file may name an SLS after the minion, as in `hosts.{{ grains.id }}` or `roles.{{ role }}`. The files that
 * such a name can stand for show which ids and grains there are. A probe with a marked value finds the name's form.
 */
import { slsNames } from '../../salt/files/sls.js';
import { platformGrains, USUAL_PLATFORM } from '../../salt/releases/platforms.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Workspace } from '../workspace.js';
import { dataAt } from './samples.js';
import { readTops, type TopEntry, type Tops } from './top-entries.js';

/** Two marks with a dot between them, to see what the top file makes of the dots in an id. */
const [HOST, DOMAIN] = ['zz0host', 'zz0domain'];
const MARKED = new RegExp(`${HOST}(?:(.?)${DOMAIN})?`);
const GRAIN = /grains(?:\.get['"]?\]?\(\s*['"]|\[['"]|\.(?!get\b))([\w:-]+)/g;
const OF_ID = /^(id|host|fqdn|nodename|localhost)$/;
const MOST_GRAINS = 6;

/** The form of an SLS name that holds the minion's id or one of its grains. */
export interface NameForm extends Pick<TopEntry, 'root' | 'saltenv'> {
  /** Absent for the id. */
  readonly grain?: string;
  /** The values for which the tree has such an SLS. */
  readonly values: readonly string[];
  nameFor(value: string): string;
}

export function nameForms(workspace: Workspace, probe: Dict, { text }: Tops): NameForm[] {
  const read = [...new Set([...text.matchAll(GRAIN)].map(([, grain]) => grain))];
  const system = platformGrains(USUAL_PLATFORM) as Dict;
  const grains = read.filter((grain) => !OF_ID.test(grain) && !system.has(grain)).slice(0, MOST_GRAINS);
  const formsBy = (fields: Dict, grain?: string): NameForm[] =>
    readTops(workspace, probe.copy().update(fields)).entries.flatMap((entry) =>
      entry.names.flatMap((name) => formOf(workspace, entry, name, grain) ?? []),
    );
  const readsId = read.some((grain) => OF_ID.test(grain)) || /\bopts\b.*\bid\b|minion_id/.test(text);
  return [
    ...(readsId ? formsBy(Dict.of({ id: `${HOST}.${DOMAIN}` })) : []),
    ...grains.flatMap((grain) => formsBy(Dict.of({ grains: dataAt(grain.split(':'), HOST) }), grain)),
  ];
}

function formOf(
  workspace: Workspace,
  { root, saltenv }: TopEntry,
  name: string,
  grain?: string,
): NameForm | undefined {
  const marked = MARKED.exec(name);
  if (!marked) return undefined;
  const [whole, dot] = marked;
  const [before, after] = [name.slice(0, marked.index), name.slice(marked.index + whole.length)];
  const tree = (root === 'pillar' ? workspace.snapshot.pillarRoots : workspace.fileRoots).tree(saltenv);
  // With nothing around it, every SLS would pass for a minion's.
  const names = tree && before + after !== '' ? slsNames(tree) : [];
  const values = names
    .filter((one) => one.startsWith(before) && one.endsWith(after))
    .map((one) => one.slice(before.length, one.length - after.length))
    .filter((value) => value !== '' && (dot === '.' || !value.includes('.')));
  const written = (value: string): string => {
    if (grain !== undefined) return value;
    return dot === undefined ? value.split('.')[0] : value.replaceAll('.', dot);
  };
  return {
    root,
    saltenv,
    grain,
    // A dash is as likely to be a part of the name.
    values: dot === '_' ? values.map((value) => value.replaceAll('_', '.')) : values,
    nameFor: (value) => before + written(value) + after,
  };
}
