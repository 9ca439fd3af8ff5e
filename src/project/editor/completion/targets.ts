/** The states that a requisite or an `extend` may name, as the text of the tree declares them. */
import type { ReadFile } from '../../../salt/analysis/reading/files.js';
import type { Outline } from '../../../salt/analysis/reading/outline.js';
import { GAP } from '../../../salt/analysis/reading/patterns.js';
import { type Entry, headOf, type Word } from '../../../salt/analysis/reading/skeleton.js';
import { usesOf } from '../../../salt/analysis/reading/uses.js';
import type { SourceFile } from '../../../salt/files/site.js';
import { slsNameOf } from '../../../salt/files/sls.js';
import { str } from '../../../semantics/operations/print.js';
import { Unknown } from '../../../semantics/values/types.js';
import type { Draft } from './draft.js';
import { statesOf } from './given.js';
import type { Candidate } from './item.js';
import { Secrecy } from './secrecy.js';

export interface Target extends Candidate {
  readonly module: string;
}

const MOST_RENDERS = 10;
const NO_STATES = /^(include|exclude|extend)$/;
const CALL = /^\w+(\.\w+)?$/;

/** Most files are the same from one key to the next. */
const kept = new WeakMap<SourceFile, readonly Target[]>();

/** Those of the file itself but for the state `own`, then of what it includes, of its formula, and of the rest. */
export function targetsOf(draft: Draft, read: ReadFile, own: Entry): Target[] {
  const { tree, file } = draft;
  const included = usesOf(read).flatMap(({ kind, files }) => (kind === 'include' ? files : []));
  const all = tree.paths().filter((path) => path.endsWith('.sls') && path !== 'top.sls');
  const [formula] = file.path.split('/');
  const paths = new Set([...included, ...all.filter((path) => path.startsWith(`${formula}/`)), ...all]);
  paths.delete(file.path);
  const others = [...paths]
    .flatMap((path) => tree.file(path) ?? [])
    .flatMap((other) => targetsIn(draft, other));
  // In its own file an ID may be computed, and is then repeated as it is written.
  const entries = read.outline.skeleton.entries.filter((entry) => entry !== own);
  return [
    ...declared(entries, (id) => asWritten(read.outline, id), ''),
    ...computedIn(draft, included),
    ...others,
  ];
}

/** The IDs that these files give the chosen minion. Only a render tells those that a loop or a macro writes. */
function computedIn(draft: Draft, paths: readonly string[]): Target[] {
  const files = paths.slice(0, MOST_RENDERS).flatMap((path) => draft.tree.file(path) ?? []);
  const found = files.flatMap((file) => {
    const written = targetsIn(draft, file);
    return statesOf(draft, file).flatMap((state): Target[] => {
      const [label, module] = [str(state.get('__id__') ?? null), str(state.get('state') ?? null)];
      const isNew = !label.includes(Unknown.text) && !written.some((target) => target.label === label);
      return isNew ? [{ label, kind: 'state', module, detail: `in ${slsNameOf(file.path)}` }] : [];
    });
  });
  const secrecy = new Secrecy(draft);
  return found.filter(
    ({ label, module }) => secrecy.showsValue(label) && draft.session.release.tables.states.has(module),
  );
}

function targetsIn(draft: Draft, file: SourceFile): readonly Target[] {
  const known = kept.get(file);
  if (known) return known;
  const read = draft.read(file, 'state');
  const { skeleton } = read.outline;
  const spell = (id: Word): string => skeleton.spell(id, (node) => read.patternOf(node));
  const targets = declared(skeleton.entries, spell, ` in ${slsNameOf(file.path)}`);
  kept.set(file, targets);
  return targets;
}

function asWritten({ source }: Outline, { start, end }: Word): string {
  return source.slice(start, end);
}

function declared(entries: readonly Entry[], spell: (id: Word) => string, where: string): Target[] {
  return entries.flatMap(({ key, value, children }) => {
    const label = key && !NO_STATES.test(key.text) ? spell(key) : GAP;
    if (label.includes(GAP)) return [];
    const calls = [value, ...children.map(headOf)].map(({ text }) => text).filter((text) => CALL.test(text));
    return calls.map(
      (call): Target => ({ label, kind: 'state', module: call.split('.')[0], detail: call + where }),
    );
  });
}
