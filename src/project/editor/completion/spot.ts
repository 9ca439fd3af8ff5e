import type { ReadFile } from '../../../salt/analysis/reading/files.js';
import type { Entry } from '../../../salt/analysis/reading/skeleton.js';
import type { Draft } from './draft.js';

/** The cursor's place among the lines of a YAML file. */
export interface Spot {
  readonly draft: Draft;
  readonly read: ReadFile;
  /** The lines that it is indented under, outermost first. */
  readonly above: readonly Entry[];
  /** Its own line. */
  readonly entry: Entry;
  /** The key of that line, if the cursor is past its colon. */
  readonly pastKey: string | undefined;
  /** The key or the value from `start` up to the cursor, with the text of each expression or else a GAP. */
  readonly typed: string;
  /** The end of `typed`, after the last expression. */
  readonly written: string;
  readonly start: number;
  readonly cursor: number;
}
