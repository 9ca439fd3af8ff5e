/**
 * A kind of case is two files in kinds/. NAME.ts exports `kind`. NAME.py defines `answer(case)`, which
 * gets each case as JSON and returns what `ours` must return, or raises where `ours` must fail.
 * In its place, NAME.go or NAME.mjs is a program that reads all the cases and writes their outcomes, as answer.py does.
 */
import type { Chance } from './chance.js';

export interface Kind<Case = unknown> {
  generate(chance: Chance): Case;
  /** Our result, as JSON data. A Fault with the code `unsupported` or `limit` counts as a refusal. */
  ours(sample: Case): unknown;
  /** Whether a failure must also stand for the same class of exception. */
  readonly sameException?: boolean;
}
