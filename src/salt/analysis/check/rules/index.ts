/**
 * The checks that know Salt's states. Each is a Rule: it gets a state, and gives findings.
 * To add one, write a file here and list it below. An error is what Salt would fail on, and a guess is a warning.
 */
import type { Finding } from '../findings.js';
import { calledFunctions, orchestrated } from './calls.js';
import { conflicts } from './conflicts.js';
import { unparsable, untemplated } from './contents.js';
import { guards } from './guards.js';
import { misspeltKeywords } from './keywords.js';
import { listeners } from './listen.js';
import { moduleRuns } from './module-run.js';
import { leftCiphertexts, maskedPillars, missingPillars } from './pillar-values.js';
import { refusals } from './refusals/index.js';
import type { Rule, RuleAcrossStates, Run, State } from './run.js';
import { signatures } from './signatures.js';
import { slots } from './slots.js';
import { invisibleCharacters } from './spaces.js';
import { unshippedImports } from './ssh.js';
import { targets } from './targets.js';

/** Each judges a state by its arguments. It may read its files' sources, but not what they render to. */
const OF_ARGUMENTS: readonly Rule[] = [
  signatures,
  misspeltKeywords,
  refusals,
  calledFunctions,
  moduleRuns,
  guards,
  slots,
  listeners,
  orchestrated,
  targets,
  invisibleCharacters,
];

/** These read what the state writes. */
const OF_FILES: readonly Rule[] = [untemplated, unparsable];

const RULES: readonly Rule[] = [...OF_ARGUMENTS, ...OF_FILES];

/** With those that need a real minion's pillar. */
export const MINION_RULES = {
  ofArguments: [...OF_ARGUMENTS, missingPillars, maskedPillars],
  ofFiles: [...OF_FILES, leftCiphertexts],
};

export const RULES_ACROSS_STATES: readonly RuleAcrossStates[] = [conflicts, unshippedImports];

export function applyRules(state: State, run: Run, rules = RULES): Finding[] {
  const findings: Finding[] = [];
  for (const rule of rules) findings.push(...rule(state, run));
  return findings;
}
