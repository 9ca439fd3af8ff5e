/** One thing that a file declares or refers to. uses.ts finds them. */
import type { Place } from '../../../base/fault.js';
import type { ReadFile } from './files.js';
import { GAP } from './patterns.js';
import type { Word } from './skeleton.js';

/**
 * These declare: a `macro`, a `state` by its ID, a state's `name`, and a `key` of a pillar file.
 *
 * An `import` is any Jinja tag or call that loads a file. An `include` is an SLS's name in an `include` list or a top file,
 * and `sls` is one anywhere else. A `call` is of `salt`, and a `state_call` of a state's function.
 * `pillar`, `grain` and `config` are each one step of a key.
 * `config` may be of either, or an option.
 */
export type UseKind =
  | 'macro'
  | 'state'
  | 'name'
  | 'key'
  | 'import'
  | 'include'
  | 'sls'
  | 'macro_call'
  | 'url'
  | 'call'
  | 'state_call'
  | 'requisite'
  | 'extend'
  | 'pillar'
  | 'grain'
  | 'config';

export interface Use {
  readonly kind: UseKind;
  /** With a `*` for each part that is computed. A key has colons between its steps. */
  readonly name: string;
  /** All that the name can be. */
  readonly patterns: readonly string[];
  /** The file that `place` is in. */
  readonly read: ReadFile;
  readonly place: Place;
  /** The paths of the files that it may stand for, in the same root. For a macro's call, the file that defines it. */
  readonly files: readonly string[];
  /** For a declaration: all of it. */
  readonly whole?: Place;
  /** For a state, a name and a requisite: the state module, `id` for any, or a GAP. */
  readonly module?: string;
  /** For a name: its state's ID. */
  readonly id?: string;
  /** For a key that is read: whether all under it may be used too, as when it is printed. */
  isDumped?: boolean;
  /** For a key that is read: whether its dict has been merged with another, such as a map's defaults. */
  readonly isMerged?: boolean;
}

/** Stands in a key's pattern for any one step. A GAP may be several. */
export const STEP = '\x01';
/** Stands for a colon inside one step. */
export const COLON = '\x1f';

export function nameOfPattern(pattern: string): string {
  return pattern.replaceAll(STEP, GAP).replace(/\0+/g, '*').replaceAll(COLON, ':');
}

export function isComputedPattern(pattern: string): boolean {
  return pattern.includes(GAP) || pattern.includes(STEP);
}

export function use(kind: UseKind, read: ReadFile, patterns: readonly string[], place: Place): Use {
  return { kind, name: nameOfPattern(patterns[0] ?? GAP), patterns, read, place, files: [] };
}

export function placeOfWord(read: ReadFile, { start, end, text }: Word): Place {
  return { ...read.place({ start, end }), literal: !text.includes(GAP) };
}
