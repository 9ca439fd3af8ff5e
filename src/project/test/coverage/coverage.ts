/**
 * The coverage of a run of the tests: the arms that its renders entered, laid over every file that Salt would render.
 *
 *   task.ts     finds those files in a render process, and file.ts counts each
 *   lcov.ts     writes the result for other tools, and html.ts for people
 */
import type { MaskLevel } from '../../../base/mask-level.js';
import { Reach, type Reached } from '../../../salt/context/reached.js';
import { readOverlay } from '../../../salt/files/overlay.js';
import { Dict } from '../../../semantics/values/dict.js';
import { unpack } from '../../../service/pack.js';
import { locate } from '../../paths.js';
import { type Project, run } from '../../project.js';
import type { View } from '../../view.js';
import type { Finished } from '../case.js';
import type { Share, TestCoverage } from './report.js';

export async function coverageOf(
  project: Project,
  view: View,
  finished: readonly Finished[],
  { mask, withTexts }: { mask?: MaskLevel; withTexts: boolean },
): Promise<TestCoverage> {
  const reach = new Reach();
  for (const one of finished) reach.add(reachedInRoots(one, view));
  const covered = await run(project, 'coverFiles', { view, mask, reached: reach.list(), withTexts });
  const files = covered.files.map((one) => ({ ...one, path: locate(project, view, one.file, false) }));
  return {
    lines: sum(files.map(({ lines }) => lines)),
    branches: sum(files.map(({ branches }) => branches)),
    files,
    left_out: covered.left_out,
  };
}

/** An arm is known by its file's path, under which a case may have had a text of its own. */
function reachedInRoots({ case: { fields }, ran }: Finished, view: View): Reached[] {
  const request = unpack(fields) as Dict;
  const saltenv = view.saltenv ?? 'base';
  if ((request.get('saltenv') ?? saltenv) !== saltenv) return [];
  const files = request.get('files');
  const own = files instanceof Dict && ran?.reached?.length ? readOverlay(files) : new Map();
  return (ran?.reached ?? []).filter(({ root, file }) => root === 'states' && !own.has(file));
}

function sum(shares: readonly Share[]): Share {
  return shares.reduce((all, one) => ({ ran: all.ran + one.ran, total: all.total + one.total }), {
    ran: 0,
    total: 0,
  });
}
