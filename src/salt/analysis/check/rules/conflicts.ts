/** Two states that manage one path differently undo each other on every run. */
import { groupBy } from '../../../../base/groups.js';
import { cited, type Message, say, term } from '../../../../base/message.js';
import { normpath } from '../../../../semantics/library/posixpath.js';
import { equals } from '../../../../semantics/operations/compare.js';
import { str } from '../../../../semantics/operations/print.js';
import { labelOf } from '../../../states/sources.js';
import type { Finding } from '../findings.js';
import { type Deployed, type RuleAcrossStates, type Run, type State, textOfDeployed } from './run.js';

/** What each state makes of its path. */
const KINDS = new Map([
  ['file.managed', 'file'],
  ['file.serialize', 'file'],
  ['file.symlink', 'symlink'],
  ['file.directory', 'directory'],
]);

/** With one of these, a state runs only at times, as a first version or a fallback does. */
const CONDITION = /^(onlyif|unless|creates|prereq|on(changes|fail)(_any|_all)?)$/;

/** The path that a state manages on every run. */
function pathOf(state: State): string | undefined {
  const name = state.text('name');
  if (!name || !KINDS.has(state.call) || state.keys().some((key) => CONDITION.test(key))) return undefined;
  return normpath(name);
}

export const conflicts: RuleAcrossStates = {
  concerns(states) {
    const groups = [...groupBy(states, pathOf)];
    const rivals = new Set(groups.flatMap(([path, alike]) => (path && alike.length > 1 ? alike : [])));
    return states.filter((state) => rivals.has(state));
  },
  judge,
};

function judge(states: readonly State[], run: Run): Finding[] {
  const byPath = new Map<string | undefined, State>();
  const findings: Finding[] = [];
  for (const state of states) {
    const path = pathOf(state);
    const earlier = byPath.get(path);
    byPath.set(path, state);
    const what = earlier && difference(run, earlier, state);
    if (!what) continue;
    const place = earlier.placeOf('__id__');
    const other = say`'${labelOf(earlier.chunk)}'${place ? say` (${place.file}:${cited(place.line)})` : ''}`;
    const detail = say`${other} manages the same path with ${what}, so each run changes it twice: join them, or use extend`;
    findings.push(state.warning('conflict', { value: 'name' }, detail));
  }
  return findings;
}

function difference(run: Run, first: State, second: State): Message | undefined {
  const kinds = [first, second].map(({ call }) => KINDS.get(call));
  // The other states follow a symlink.
  if (kinds[0] !== kinds[1])
    return kinds[0] === 'symlink' ? undefined : say`another function, ${term(first.call)}`;
  const differs = (read: (state: State) => string | undefined): boolean => {
    const [a, b] = [first, second].map(read);
    return a !== undefined && b !== undefined && a !== b;
  };
  if (kinds[0] === 'file' && differs((state) => contentsOf(run, state))) return say`other contents`;
  const keys = kinds[0] === 'symlink' ? ['target'] : ['user', 'group', 'mode'];
  const key = keys.find((name) => differs((state) => settingOf(state, name)));
  return key ? say`another ${term(key)}` : undefined;
}

function settingOf(state: State, key: string): string | undefined {
  const isFolderMode = key === 'mode' && state.call === 'file.directory' && state.isSet('dir_mode');
  const value = state.get(isFolderMode ? 'dir_mode' : key);
  if (value === null || state.isUnseen(value)) return undefined;
  if (key === 'mode') return str(value).replace(/^[0o]+/, '');
  return key !== 'target' && equals(value, 0) ? 'root' : str(value).replace(/(?<=.)\/+$/, '');
}

/** A text that is equal for equal contents. None where the state leaves them alone, or we don't know them. */
function contentsOf({ files, context }: Run, state: State): string | undefined {
  if ((state.chunk.has('replace') && !state.isSet('replace')) || state.isSet('merge_if_exists'))
    return undefined;
  const [deployed] = files.get(state.chunk) ?? [];
  const given = state.call === 'file.serialize' ? state.get('dataset') : state.get('source');
  const contents = deployed ? textOrHash(context, deployed) : given === null ? undefined : str(given);
  return state.isUnseen(contents) ? undefined : contents;
}

function textOrHash(context: Run['context'], deployed: Deployed): string | undefined {
  const { templated, file } = deployed.file;
  return textOfDeployed(context, deployed) ?? (templated ? undefined : file?.hash);
}
