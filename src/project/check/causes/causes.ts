/**
 * One cause, one finding. A cause is worked out from the findings' fields and the files, and never from their words.
 * It only adds to the report, which keeps each finding.
 *
 *   data.ts    a key that the pillar lacks, or a grain; lacked-keys.ts looks behind a map for it, in a render process
 *   files.ts   a root or a folder that is not there
 */
import { Checkout } from '../../../config/checkout.js';
import { placeOf } from '../../../service/wording.js';
import { Survey } from '../../discover/survey.js';
import type { Project } from '../../project.js';
import { Sources } from '../../sources.js';
import type { View } from '../../view.js';
import type { Minion } from '../plan.js';
import type { Cause, FleetFinding } from '../report.js';
import { lackOfGrain, lackOfPillar } from './data.js';
import { lackOfFiles, lackOfPillarFiles, wrongRoot } from './files.js';
import { type Explainer, FEWEST, type Scene } from './scene.js';

/** A finding goes to the first cause that has enough of them. */
const EXPLAINERS: readonly ((scene: Scene) => Explainer | Promise<Explainer>)[] = [
  wrongRoot,
  lackOfFiles,
  lackOfPillarFiles,
  lackOfModule,
  lackOfGrain,
  lackOfPillar,
  oneLine,
];

/** Those of warnings first, so that the errors stand at the end of the output. */
export async function findCauses(
  project: Project,
  view: View,
  minions: readonly Minion[],
  findings: readonly FleetFinding[],
): Promise<Cause[]> {
  if (findings.length < FEWEST) return [];
  const { folder } = project;
  const survey = folder === undefined ? undefined : new Survey(folder, Checkout.around(folder));
  const scene = { project, sources: new Sources(view), survey, minions, findings };
  // A finding with a near name is most likely a slip, with a remedy of its own.
  const open = new Set([...findings.keys()].filter((index) => !findings[index].suggestions));
  const causes: Cause[] = [];
  for (const make of EXPLAINERS) {
    const { kind, subjectOf, describe } = await make(scene);
    const groups = new Map<string, { subject: string; members: number[] }>();
    for (const index of open) {
      const subject = subjectOf(findings[index]);
      if (subject === undefined) continue;
      const key = `${findings[index].severity} ${subject}`;
      if (!groups.get(key)?.members.push(index)) groups.set(key, { subject, members: [index] });
    }
    for (const { subject, members } of groups.values()) {
      if (members.length < FEWEST) continue;
      for (const index of members) open.delete(index);
      const own = members.map((index) => findings[index]);
      causes.push({ kind, subject, ...describe(subject, own), findings: members });
    }
  }
  const isError = (cause: Cause): number => Number(findings[cause.findings[0]].severity === 'error');
  return causes.sort((a, b) => isError(a) - isError(b));
}

/** The module of a state or a function that does not exist. */
export function moduleOf({ callee }: FleetFinding): string | undefined {
  return /^([\w-]+)\.\w+$/.exec(callee ?? '')?.[1];
}

function lackOfModule(): Explainer {
  return {
    kind: 'module',
    subjectOf: moduleOf,
    describe: (module, { length }) => ({
      detail: `${length} calls fail since neither this release of Salt nor the tree has those functions of '${module}'`,
      remedy: `If the minions get them from an extension or another repository, list ${module} in saltern.modules.`,
    }),
  };
}

/** A line in a macro or a loop fails once for each value. */
function oneLine(): Explainer {
  return {
    kind: 'line',
    subjectOf: ({ code, root, file, line, column }) =>
      line === undefined ? undefined : `${code} ${root} ${placeOf({ file, line, column })}`,
    describe: (_, [{ path, file, line }, ...others]) => ({
      detail: `${others.length + 1} findings come from ${placeOf({ file: path ?? file, line })}, which runs with several values`,
      remedy: 'Mend that line, or the values that it is given.',
    }),
  };
}
