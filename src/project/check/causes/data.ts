/** Lookups that fail together, since the minions lack a part of the pillar or a grain. */
import { posix } from 'node:path';
import { Fault } from '../../../base/fault.js';
import { counted } from '../../../service/wording.js';
import type { Survey } from '../../discover/survey.js';
import { run } from '../../project.js';
import type { Finding, FleetFinding } from '../report.js';
import { type Explainer, FEWEST, type Scene } from './scene.js';

/** Each costs a pillar's render, and a fleet's minions mostly fail alike. */
const MOST_MINIONS = 10;
const STEP = /\.(\w+)|\['([^'\\]+)'\]/g;

/** The colon path of a lookup such as `pillar.a['b']`, if it starts at `store` and each key is written out. */
export function pathIn(store: string, lookup = ''): string | undefined {
  if (lookup.replace(STEP, '') !== store || lookup === store) return undefined;
  return Array.from(lookup.matchAll(STEP), ([, attribute, key]) => attribute ?? key).join(':');
}

/** The key that a finding itself asks of the pillar. */
export function pillarKeyOf({ lookup, pillar_key: key }: Finding): string | undefined {
  return pathIn('pillar', lookup) ?? key;
}

export function lackOfGrain(): Explainer {
  return {
    kind: 'grain',
    subjectOf: ({ lookup }) => pathIn('grains', lookup),
    describe: (grain, { length }) => ({
      detail: `${length} lookups fail since the minions have no grain '${grain}'`,
      remedy:
        'If the real minions have it, give them with --minions, or set it for each in the minions file.',
    }),
  };
}

export async function lackOfPillar(scene: Scene): Promise<Explainer> {
  const isIndirect = (finding: FleetFinding): boolean =>
    finding.root !== 'pillar' && /^(?!(pillar|grains|opts|salt)\b)\w/.test(finding.lookup ?? '');
  const lacked = await lackedKeys(scene, scene.findings.filter(isIndirect));
  const counts = new Map<string, number>();
  for (const key of [...lacked.values()].flat()) counts.set(key, (counts.get(key) ?? 0) + 1);
  const byCount = (a: string, b: string): number => (counts.get(b) ?? 0) - (counts.get(a) ?? 0);
  return {
    kind: 'pillar',
    subjectOf: (finding) => pillarKeyOf(finding) ?? lacked.get(finding)?.toSorted(byCount)[0],
    describe: (key, { length }) => ({
      detail: `${length} lookups fail since the pillar has no '${key}'`,
      remedy: pillarRemedy(scene, key),
    }),
  };
}

/** What each finding's file asks of the pillar in vain, for the first minion that has the finding. */
async function lackedKeys(
  { project, sources: { view }, minions }: Scene,
  findings: readonly FleetFinding[],
): Promise<Map<FleetFinding, string[]>> {
  const lacked = new Map<FleetFinding, string[]>();
  if (findings.length < FEWEST) return lacked;
  const names = new Set(findings.map((finding) => finding.minions[0]));
  for (const minion of minions.filter(({ name }) => names.has(name)).slice(0, MOST_MINIONS)) {
    const own = findings.filter((finding) => finding.minions[0] === minion.name);
    const files = own.map(({ file }) => file ?? '');
    const keys = await run(project, 'findLackedKeys', { view, minion, files }).catch((error) => {
      // The findings stand without their cause.
      if (error instanceof Fault && error.code === 'limit') return [];
      throw error;
    });
    for (const [at, some] of keys.entries()) lacked.set(own[at], some);
  }
  return lacked;
}

function pillarRemedy({ project, survey }: Scene, key: string): string {
  const setters = survey && !key.includes(':') ? filesThatSet(survey, key) : [];
  if (!survey || setters.length === 0)
    return 'Set it in the pillar, or give one that has it with --pillar. If a private SLS sets it, list that in saltern.private_pillar.';
  const roots = [...project.config.roots.pillarRoots.values()].flat().map((root) => survey.relative(root));
  const served = setters.find((file) => roots.some((root) => file.startsWith(`${root}/`)));
  if (served) return `${served} sets it: see whether the pillar's top file gives that to these minions.`;
  const folder = posix.dirname(setters[0]);
  const { length } = setters.filter((file) => posix.dirname(file) === folder);
  const found = `${folder} has ${counted(length, 'file')} that ${length > 1 ? 'set' : 'sets'} it`;
  return `${found}: give one, as in --pillar ${setters[0]}`;
}

/** The pillar files of the folder that have `key` at their top. */
export function filesThatSet(survey: Survey, key: string): string[] {
  const files = survey
    .folders()
    .flatMap((folder) => survey.filesIn(folder).map((name) => posix.join(folder, name)))
    .filter((path) => /pillar.*\.(sls|example|ya?ml)$/.test(path));
  return files.filter((path) => setsKey(survey.text(path), key));
}

/** Whether a pillar file's text has the first step of `key` at its top. */
export function setsKey(text: string | undefined, key: string): boolean {
  return `\n${text}`.includes(`\n${key.split(':')[0]}:`);
}
