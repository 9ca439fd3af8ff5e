/** A sample or a test's pillar shows some of what the states take, and lacks the rest. */
import { nearMatches } from '../../../base/near.js';
import { usesOf } from '../../../salt/analysis/reading/uses.js';
import { Dict } from '../../../semantics/values/dict.js';
import type { Value } from '../../../semantics/values/object.js';
import { SAMPLE_PILLAR } from '../../sources.js';
import { pillarKeyOf } from '../causes/data.js';
import type { Finding } from '../report.js';
import type { Guess, Trial } from './trial.js';

/** A `pillar.example` names files, and other parts of the pillar, that the formula's users are to bring. */
export const namedBySample: Guess = ({ code, source, pillar_key: key }, trial) => {
  if (!trial.workspace.site.samplePillar || code !== 'missing_source') return undefined;
  const sample = trial.workspace.textOf(SAMPLE_PILLAR, true) ?? '';
  if (source) return sample.includes(source) ? 'pillar.example names it' : undefined;
  if (key === undefined) return undefined;
  const [top] = key.split(':');
  const values = Array.from(sample.matchAll(/^[^#\n]*[:-] +["']?([\w:-]+)["']?\s*$/gm), ([, value]) => value);
  const isNamed = values.some((value) => value === top || value === key);
  return isNamed && lacks(trial.pillar, top) ? 'pillar.example names it' : undefined;
};

/** In a library of states with no top file, it is only our guess that a minion with this pillar gets the state. */
export const foreignPillar: Guess = (finding, trial) => {
  const { workspace, request } = trial;
  const isLookup = finding.lookup !== undefined || finding.pillar_key !== undefined;
  if (!isLookup || finding.suggestions || finding.root === 'pillar') return undefined;
  const isGiven = workspace.view.pillarFile !== undefined || request.has('pillar');
  if (isGiven || workspace.textOf('top.sls', true) === undefined || trial.hasTopFile) return undefined;
  return keysBehind(finding, trial).some((key) => lacks(trial.pillar, key))
    ? 'no top file gives this state to a minion with this pillar: give a pillar for it with --pillar'
    : undefined;
};

/** The key that it looks up, or those from which its variable was set. */
function keysBehind(finding: Finding, trial: Trial): string[] {
  const key = pillarKeyOf(finding);
  if (key !== undefined) return [key];
  const read = trial.fileOf(finding);
  if (!read) return [];
  const variable = /^\w+/.exec(finding.lookup ?? '')?.[0];
  const lines = [...read.outline.scopes.reads.values()]
    .filter(({ node }) => node.name === variable)
    .flatMap(({ bindings }) => bindings.filter(({ by }) => by.kind === 'Assign'))
    .map(({ by }) => read.place(by).line);
  return usesOf(read).flatMap(({ kind, name, place }) =>
    kind === 'pillar' && lines.includes(place.line) && !name.includes('*') ? name : [],
  );
}

/** False if the pillar has a near key in its place, since that is most likely a slip. */
function lacks(pillar: Dict, key: string): boolean {
  let level: Value | undefined = pillar;
  for (const step of key.split(':')) {
    if (!(level instanceof Dict)) return false;
    const names = level.keys().filter((name) => typeof name === 'string');
    if (!level.has(step)) return nearMatches(step, names, 2).length === 0;
    level = level.get(step);
  }
  return false;
}
