/**
 * What an editor asks of a project. Each answer is a function `(project, question)` that gives plain data with spans.
 *
 *   question.ts   the question and the spans of its answer
 *   desk.ts       a folder that stays open: its unsaved texts, its minions and its View
 *   places.ts     the way between this machine's paths and the files of the roots
 */
import type { MaskLevel } from '../../base/mask-level.js';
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
  /** The whole fleet, the chosen minion first. It is never empty. */
  readonly minions: readonly Minion[];
  readonly mask: MaskLevel;
}

export interface FileQuestion extends ProjectQuestion, RootFile {}

export interface PositionQuestion extends FileQuestion {
  readonly position: Position;
}
