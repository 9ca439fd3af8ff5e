/**
 * An error that rests on what we guessed, and not on the tree's own text, is a warning that names the guess.
 * An error of a minion that an inventory, a roster or an option describes always stands, and so does a likely slip.
 *
 *   minion.ts    the id and the grains of a made-up minion
 *   pillar.ts    a pillar that was not written for the state
 *   scripts.ts   a key that a script adds to the pillar. It needs the folder, so it runs in the command's process
 */
import type { Dict } from '../../../semantics/values/dict.js';
import type { Workspace } from '../../workspace.js';
import type { Minion } from '../plan.js';
import type { Finding } from '../report.js';
import { computedName, lackedGrain, untakenBranch } from './minion.js';
import { foreignPillar, namedBySample } from './pillar.js';
import { asWarning, type Guess, isMadeUp, Trial } from './trial.js';

const OF_MADE_UP: readonly Guess[] = [namedBySample, lackedGrain, computedName, untakenBranch, foreignPillar];

/** `request` is the one that gave the findings. */
export function withGuessesNamed(
  workspace: Workspace,
  minion: Minion,
  request: Dict,
  findings: readonly Finding[],
): Finding[] {
  const guesses = isMadeUp(minion) ? OF_MADE_UP : [namedBySample];
  const trial = new Trial(workspace, request);
  return findings.map((finding) => {
    if (finding.severity !== 'error') return finding;
    for (const guess of guesses) {
      const guessed = guess(finding, trial);
      if (guessed) return asWarning(finding, guessed);
    }
    return finding;
  });
}
