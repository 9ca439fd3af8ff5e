import { textOf } from '../salt/analysis/check/blind-spots.js';
import { pillarTrees } from '../salt/files/pillar-files.js';
import { GIVEN_PILLAR, type Workspace } from './workspace.js';

/** The text of a finding's file in the snapshot, with no BOM or CR. Nothing if there is no such file. */
export function sourceOf(
  { site, tree, pillarFile }: Workspace,
  path: string,
  inPillar: boolean,
): string | undefined {
  const trees = inPillar ? pillarTrees(site.snapshot) : [tree];
  const file = trees.map((each) => each?.file(inPillar && pillarFile ? GIVEN_PILLAR : path)).find(Boolean);
  return file && textOf(file).replace(/^\ufeff|\r(?=\n)/g, '');
}
