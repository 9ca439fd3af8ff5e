/** A made-up minion stands for one target. A real one may meet others too, and get their pillar. */
import { textOrNothing } from '../../../salt/files/faults.js';
import { findSls } from '../../../salt/files/sls.js';
import { ID_MATCHERS, OF_SYSTEM } from '../../discover/samples.js';
import { alternativesOf, type Term } from '../../discover/targets.js';
import type { TopEntry } from '../../discover/top-entries.js';
import { pillarKeyOf, setsKey } from '../causes/data.js';
import type { Guess, Trial } from './trial.js';

export const pillarOfAnother: Guess = (finding, trial) => {
  const key = finding.suggestions ? undefined : pillarKeyOf(finding)?.split(':')[0];
  if (key === undefined || trial.pillar.has(key)) return undefined;
  const { ownGrains } = trial;
  const { entries, met } = trial.targets;
  const hasOwnId = met.some((entry) => waysToMeet(entry).flat().some(namesId));
  // A minion that was made for `web*` is no `db*`, and one that was made for a role has no other.
  const isOpen = (term: Term): boolean => {
    if (ID_MATCHERS.includes(term.matcher)) return !namesId(term) || !hasOwnId;
    const [grain] = term.pattern.split(term.delimiter ?? ':');
    return term.matcher === 'ipcidr' || !(OF_SYSTEM.test(grain) || ownGrains.has(grain));
  };
  const giver = entries
    .filter((entry) => entry.root === 'pillar' && !met.includes(entry))
    .find((entry) => waysToMeet(entry).some((terms) => terms.every(isOpen)) && sets(entry, key, trial));
  return (
    giver &&
    "the minion is made up, and the pillar's top file gives that key to another target, which a real one may meet: give the real minions with --minions"
  );
};

/** A nodegroup counts as a list of ids. */
function waysToMeet(entry: TopEntry): Term[][] {
  return alternativesOf(entry, (nodegroup) => [`L@${nodegroup}`]);
}

function namesId({ matcher, pattern }: Term): boolean {
  return ID_MATCHERS.includes(matcher) && pattern !== '*';
}

function sets({ saltenv, names }: TopEntry, key: string, { workspace }: Trial): boolean {
  const tree = workspace.snapshot.pillarRoots.tree(saltenv);
  return names.some((name) => {
    const file = tree && findSls(tree, name);
    return file !== undefined && setsKey(textOrNothing(file), key);
  });
}
