/** The states that a requisite or an `extend` may name. */
import { groupBy } from '../../../base/groups.js';
import type { ReadFile } from '../../../salt/analysis/reading/files.js';
import { GAP } from '../../../salt/analysis/reading/patterns.js';
import type { Entry } from '../../../salt/analysis/reading/skeleton.js';
import { statesIn } from '../../../salt/analysis/reading/states.js';
import { isComputedPattern } from '../../../salt/analysis/reading/use.js';
import { usesOf } from '../../../salt/analysis/reading/uses.js';
import { str } from '../../../semantics/operations/print.js';
import { Unknown } from '../../../semantics/values/types.js';
import { declaredIn } from '../../index/symbols.js';
import type { Draft } from './draft.js';
import { statesOf } from './given.js';
import type { Candidate } from './item.js';
import { Secrecy } from './secrecy.js';

export interface Target extends Candidate {
  readonly module: string;
}

const MOST_RENDERS = 10;

/** The IDs of the file itself but for the state `own`, then of what it includes, of its formula, and of the rest. */
export function targetsOf(draft: Draft, read: ReadFile, own: Entry): Target[] {
  const { path } = draft.file;
  const included = usesOf(read).flatMap(({ kind, files }) => (kind === 'include' ? files : []));
  const states = declaredIn(draft.session, 'states').filter(({ kind }) => kind === 'state');
  const byFile = groupBy(states, ({ place }) => place.file);
  const writtenIn = (file: string): Target[] =>
    (byFile.get(file) ?? []).flatMap(({ patterns, module = GAP }) =>
      patterns.filter((id) => !isComputedPattern(id)).map((id) => target(id, module, file)),
    );
  const [formula] = path.split('/');
  const others = [...byFile.keys()].filter((file) => file !== path);
  const near = others.filter((file) => file.startsWith(`${formula}/`));
  // In its own file a computed ID is repeated as it is written.
  const here = statesIn(read.outline)
    .filter(({ entry }) => entry !== own)
    .map(({ id, module }) => target(read.outline.source.slice(id.start, id.end), module, path));
  const spelled = included.flatMap(writtenIn);
  const all = [
    ...here,
    ...spelled,
    ...computedIn(draft, included, spelled),
    ...[...near, ...others].flatMap(writtenIn),
  ];
  return all.filter(({ module }) => module !== GAP);
}

function target(label: string, module: string, file: string): Target {
  return { label, kind: 'state', module, detail: file };
}

/** The further IDs that these files give the chosen minion. Only a render tells those that a macro writes. */
function computedIn(draft: Draft, paths: readonly string[], known: readonly Target[]): Target[] {
  const files = paths.slice(0, MOST_RENDERS).flatMap((path) => draft.tree.file(path) ?? []);
  const found = files.flatMap((file) =>
    statesOf(draft, file).map((state) =>
      target(str(state.get('__id__') ?? null), str(state.get('state') ?? null), file.path),
    ),
  );
  const secrecy = new Secrecy(draft);
  return found
    .filter(({ label }) => !label.includes(Unknown.text) && !known.some((other) => other.label === label))
    .filter(
      ({ label, module }) => secrecy.showsValue(label) && draft.session.release.tables.states.has(module),
    );
}
