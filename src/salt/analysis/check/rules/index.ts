/**
 * The checks that know Salt's states. Each is a Rule: it gets the compiled run, and gives findings.
 * To add one, write a file here and list it below. An error is what Salt would fail on, and a guess is a warning.
 */
import type { Dict } from '../../../../semantics/values/dict.js';
import type { RenderContext } from '../../../context/render-context.js';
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
import { type Deployed, type Rule, type RuleAcrossStates, State } from './run.js';
import { signatures } from './signatures.js';
import { slots } from './slots.js';
import { invisibleCharacters } from './spaces.js';
import { unshippedImports } from './ssh.js';
import { targets } from './targets.js';

/** Each judges one state by its arguments, and may be given no other state. It may read its files' sources, but not what they render to. */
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

export function applyRules(
  context: RenderContext,
  chunks: readonly Dict[],
  files: ReadonlyMap<Dict, readonly Deployed[]>,
  isDoubtful: (chunk: Dict) => boolean,
  rules = RULES,
): Finding[] {
  const states = chunks.map((chunk) => new State(chunk, isDoubtful(chunk), context.journal.unknown));
  const run = { context, states, files };
  const findings: Finding[] = [];
  for (const rule of rules) for (const finding of rule(run)) findings.push(finding);
  return findings;
}
