/**
 * What an editor asks of a project. Each answer is a function `(project, question)` that gives plain data with spans.
 *
 *   question.ts   the question and the spans of its answer
 *   desk.ts       a folder that stays open: its unsaved texts, its minions and its View
 *   request.ts    the same question from a route, which has no desk
 *   places.ts     the way between this machine's paths and the files of the roots
 *   audience.ts   which minions get which file, as the latest check saw
 *   checking.ts   keeps each file's problems.ts up to date: by quick-check.ts after a key, and by a whole check in a pause
 *   watch/        the values of a file's expressions, for hover.ts and hints.ts
 */
import type { MaskLevel } from '../../base/mask-level.js';
import type { Packed } from '../../service/pack.js';
import type { Minion } from '../check/plan.js';
import type { View } from '../view.js';

/** As in a `Place`: both count from 1, a column counts UTF-16 units, and a byte order mark has none. */
export interface Position {
  readonly line: number;
  readonly column: number;
}

/** `end` is just past the last character. */
export interface Range {
  readonly start: Position;
  readonly end: Position;
}

export interface RootFile {
  readonly root: 'states' | 'pillar';
  /** Relative to the roots. */
  readonly file: string;
  /** Absent: the View's. */
  readonly saltenv?: string;
}

export interface Span extends RootFile, Range {}

/** A question about the whole project. It is plain data, so that it can go to a render process. */
export interface ProjectQuestion {
  /** With the unsaved texts. Its `key` stays the same until a text or a file changes. */
  readonly view: View;
  /** The whole fleet, which is never empty. The first is the chosen one, or else the first that gets the file. */
  readonly minions: readonly Minion[];
  readonly mask: MaskLevel;
}

/** The one render that a caller shows beside the file, by the route and its own fields. */
export interface Through {
  readonly route: 'render' | 'map';
  readonly fields: Packed;
}

/** A minion for which a file is rendered. */
export interface Reader {
  readonly minion: Minion;
  /** The SLS files that lead it to the file, as in `Loads`. Absent: its whole run. */
  readonly sls?: readonly string[];
  /** Whether nothing is known to lead it there, so that the file is rendered on its own. */
  readonly isAlone?: boolean;
  /** In place of a run. */
  readonly through?: Through;
}

export interface FileQuestion extends ProjectQuestion, RootFile {
  /** The shown minion, and then others that get the file. Absent: the first of `minions`, with the file on its own. */
  readonly readers?: readonly Reader[];
  /** How many more get it. */
  readonly leftOut?: number;
  readonly through?: Through;
}

export interface PositionQuestion extends FileQuestion {
  readonly position: Position;
}

/** The ways in which the first minion may get to the file, the best first. */
export function waysOf(question: FileQuestion): Reader[] {
  const { root, minions, through } = question;
  const shown = through && root === 'states' ? [{ minion: minions[0], through }] : [];
  return [...shown, ...readersOf(question)];
}

export function readersOf({ readers, minions }: FileQuestion): readonly Reader[] {
  return readers ?? [{ minion: minions[0], isAlone: true }];
}
