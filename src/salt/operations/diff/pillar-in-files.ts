import { say } from '../../../base/message.js';
import { readOverlay } from '../../files/overlay.js';
import { pillarTrees } from '../../files/pillar-files.js';
import { unnoted } from '../../files/reads.js';
import type { Session } from '../../session/session.js';
import type { Visit } from '../../states/visits.js';

/** Warns of each of the request's `files` that is no SLS of this run, and that seems to be meant for the pillar. */
export function warnOfPillarFiles(session: Session, visits: readonly Visit[]): void {
  const { request, site, saltenv } = session;
  if (!request.files || !site.mayReadPillar) return;
  const trees = pillarTrees(site.snapshot);
  const states = site.snapshot.fileRoots.tree(saltenv);
  for (const path of readOverlay(request.files).keys()) {
    if (path === 'top.sls' || visits.some(({ file }) => file?.path === path)) continue;
    // A checkout names it with the pillar's folder in front, and may hold that folder inside the states.
    const inner = path.replace(/^(.*\/)?pillars?\//, '');
    const [own, mounted] = unnoted(() => [
      trees.map((tree) => tree.file(inner)).find(Boolean),
      states?.file(path),
    ]);
    if (mounted ? inner === path || mounted.hash !== own?.hash : !own && !/^pillars?\/.*\.sls$/.test(path))
      continue;
    const detail = say`\`files\` lies over the states alone, so '${path}' does not change the pillar: send it in \`pillar_files\` as '${inner}'`;
    session.warn('pillar_in_files', detail);
  }
}
