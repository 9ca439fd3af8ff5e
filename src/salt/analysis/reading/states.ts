/** The states that a file spells out in any arm, and the states and SLS files that their arguments name. */
import { isRequisite } from '../forced/links.js';
import type { Cast } from './cast.js';
import type { ReadFile } from './files.js';
import type { Outline } from './outline.js';
import { GAP } from './patterns.js';
import {
  descendants,
  type Entry,
  extentOf,
  groupOf,
  headOf,
  itemsInLine,
  partOf,
  valuesOf,
  type Word,
} from './skeleton.js';
import { spellingsOfWord } from './spellings.js';
import { placeOfWord, type Use, use } from './use.js';

/** One state module under an ID. */
export interface WrittenState {
  /** The line of the ID, with all under it. */
  readonly entry: Entry;
  readonly id: Word;
  /** The line of the function, with its arguments. It is `entry` itself in `ID: pkg.installed`. */
  readonly call: Entry;
  /** A GAP if it is computed. */
  readonly module: string;
  /** Those of `name` and `names`. */
  readonly names: readonly Word[];
}

const NO_IDS = /^(include|extend|exclude)$/;
const FUNCTION = /^(?:([a-z]\w*)(?:\.[\w\0]+)?|\0[\w\0.]*)$/;
const HOLDS_STATES = /^(state|orchestration|import)$/;
const APPLYING = /(?:^|\.)(?:state\.(?:sls|apply|orch\w*)|salt\.state)\w*$/;
const APPLIED_IN_TEXT = /\bstate\.(?:sls|apply|orch\w*) +(?:mods=)?['"]?([\w./,\0-]+)(?![\w=])/dg;

const statesOfOutlines = new WeakMap<Outline, WrittenState[]>();

/** Kept by content. */
export function statesIn(outline: Outline): WrittenState[] {
  const states = statesOfOutlines.get(outline) ?? declaredBy(outline.skeleton.entries);
  statesOfOutlines.set(outline, states);
  return states;
}

function declaredBy(entries: readonly Entry[]): WrittenState[] {
  return entries.flatMap((entry) => {
    const id = entry.key;
    if (!id || entry.isItem || NO_IDS.test(id.text)) return [];
    const calls = entry.value.text === '' ? entry.children.filter(({ isItem }) => !isItem) : [entry];
    return calls.flatMap((call) => {
      const { text } = call === entry ? entry.value : headOf(call);
      const [isFunction, module = GAP] = FUNCTION.exec(text) ?? [];
      // In `key: value` and under a mapping of data there is no state.
      const hasArguments = call !== entry && call.children.some(({ isItem }) => isItem);
      if (!isFunction || !(text.includes('.') || text.includes(GAP) || hasArguments)) return [];
      const names = call.children.filter(({ key }) => /^names?$/.test(key?.text ?? '')).flatMap(valuesOf);
      return [{ entry, id, call, module, names }];
    });
  });
}

function holdsStates({ root, role, file }: ReadFile): boolean {
  return root === 'states' && HOLDS_STATES.test(role) && !/\.(ya?ml|json)$/.test(file.path);
}

/** The IDs, names, requisites and extensions. */
export function stateUses(read: ReadFile, cast: Cast): Use[] {
  if (!holdsStates(read)) return [];
  const named = (kind: Use['kind'], word: Word, module: string): Use => ({
    ...use(kind, read, spellingsOfWord(read, word, cast), placeOfWord(read, word)),
    module,
  });
  const declared = statesIn(read.outline).flatMap(({ entry, id, call, module, names }) => {
    const state = { ...named('state', id, module), whole: read.place(extentOf(entry)) };
    const fun = named('state_call', call === entry ? entry.value : headOf(call), module);
    return [state, fun, ...names.map((name) => ({ ...named('name', name, module), id: state.patterns[0] }))];
  });
  const { entries } = read.outline.skeleton;
  const under = (name: string): Entry[] =>
    entries.filter(({ key }) => key?.text === name).flatMap(({ children }) => children);
  const extended = under('extend').flatMap(({ key }) => (key ? named('extend', key, 'id') : []));
  const excluded = under('exclude').filter(({ key }) => key?.text === 'id');
  const required = targetsIn(entries).filter(([module]) => module !== 'sls');
  return [
    ...declared,
    ...extended,
    ...excluded.map(({ value }) => named('requisite', value, 'id')),
    ...required.map(([module, word]) => named('requisite', word, module)),
  ];
}

/** The module and the target of each requisite. A macro may write only the arguments of a state. */
function targetsIn(entries: readonly Entry[]): [module: string, target: Word][] {
  const lists = descendants(entries).filter(({ isItem, key }) => isItem && key && isRequisite(key.text));
  const moduleOf = (text = 'id'): string => (text.includes(GAP) ? GAP : text.split('.')[0]);
  const inLine = (item: Word): [string, Word] => {
    const [head = '', module] = /^(\w+): +/.exec(item.text) ?? [];
    return [moduleOf(module), partOf(item, head.length, item.text.length)];
  };
  return lists
    .flatMap(({ value, children }) => [
      ...itemsInLine(value).map(inLine),
      ...children.map(({ key, value: target }): [string, Word] => [moduleOf(key?.text), target]),
    ])
    .filter(([, { text }]) => text !== '');
}

/** The SLS names outside `include`: in requisites and `exclude`, and wherever something applies them. */
export function slsArguments(read: ReadFile): Word[] {
  const all = descendants(read.outline.skeleton.entries);
  const isApplying = (entry: Entry): boolean =>
    APPLYING.test(headOf(entry).text) || entry.children.some(({ value }) => APPLYING.test(value.text));
  const applied = all
    .filter(isApplying)
    .flatMap(({ children }) => descendants(children))
    .filter(({ key }) => /^(args?|mods|sls)$/.test(key?.text ?? ''));
  const isListing = ({ isItem, key }: Entry): boolean =>
    key?.text === 'sls_list' || (isItem && key?.text === 'sls' && holdsStates(read));
  const listed = [...new Set([...applied, ...all.filter(isListing)])].flatMap((entry) => [
    ...itemsInLine(entry.value),
    ...entry.children.filter(({ isItem, key }) => isItem && !key).map(({ value }) => value),
  ]);
  const inLine = holdsStates(read) ? targetsIn(read.outline.skeleton.entries) : [];
  const inText = all.flatMap(({ value }) =>
    [...value.text.matchAll(APPLIED_IN_TEXT)].map((match) => groupOf(value, match, 1)),
  );
  const words = [
    ...listed,
    ...inText,
    ...inLine.flatMap(([module, word]) => (module === 'sls' ? [word] : [])),
  ];
  const names = words
    .filter(({ text }) => !text.includes('='))
    .flatMap((word) =>
      [...word.text.matchAll(/[^, ]+/g)].map(({ 0: name, index }) =>
        partOf(word, index, index + name.length),
      ),
    );
  return [...new Map(names.map((word) => [word.start, word])).values()];
}
