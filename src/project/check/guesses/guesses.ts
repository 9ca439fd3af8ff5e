/**
 * An error that rests on what we guessed, and not on the tree's own text, is a warning that names the guess.
 * A likely slip stays an error, and so does what rests on an inventory, a roster or an option.
 *
 *   minion.ts    the id and the grains of a made-up minion
 *   pillar.ts    a pillar that was not written for the state
 *   targets.ts   a pillar that the top file gives to another target
 *   scripts.ts   a key that a script adds to the pillar. It needs the folder, so it runs in the command's process
 */
import type { Minion } from '../plan.js';
import type { Finding } from '../report.js';
import { computedName, lackedGrain, standIn, untakenBranch } from './minion.js';
import { foreignPillar, namedBySample } from './pillar.js';
import { pillarOfAnother } from './targets.js';
import { asWarning, type Guess, isMadeUp, type Trial } from './trial.js';

const OF_MADE_UP: readonly Guess[] = [
  namedBySample,
  lackedGrain,
  computedName,
  untakenBranch,
  foreignPillar,
  pillarOfAnother,
  standIn,
];
const OF_LISTED: readonly Guess[] = [namedBySample, standIn];

export function withGuessesNamed(minion: Minion, trial: Trial, findings: readonly Finding[]): Finding[] {
  const guesses = isMadeUp(minion) ? OF_MADE_UP : OF_LISTED;
  return findings.map((finding) => {
    if (finding.severity !== 'error') return finding;
    for (const guess of guesses) {
      const guessed = guess(finding, trial);
      if (guessed) return asWarning(finding, guessed);
    }
    return finding;
  });
}
